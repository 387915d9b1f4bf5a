// From an action and its boxes to a pose. A blow is aimed at its real hit box, so what is drawn is
// what hits. A pose is measured from between the feet: x forward, y up, for a fighter 190 tall.

export const HEIGHT = 190;
export const [SPINE, ARM, LEG] = [52, 34, 49];

// prettier-ignore
const POSES = {
  stand:  { hip: [-4, 92],   lean: 0.14,  lead: [56, 136], rear: [16, 108],  front: [32, 8],  back: [-46, 8], roll: 0 },
  crouch: { hip: [-14, 48],  lean: 0.6,   lead: [58, 80],  rear: [30, 58],   front: [30, 8],  back: [-52, 8] },
  dash:   { hip: [0, 86],    lean: 0.65,  lead: [62, 108], rear: [-26, 112] },
  retreat:{ hip: [-8, 98],   lean: -0.2,  lead: [26, 146], rear: [12, 132],  front: [44, 26], back: [-22, 14] },
  rising: { hip: [0, 100],   lean: 0.05,  lead: [36, 168], rear: [-24, 112], front: [20, 52], back: [-14, 6] },
  tucked: { hip: [-4, 98],   lean: 0.35,  lead: [50, 138], rear: [24, 124],  front: [24, 50], back: [-24, 42] },
  struck: { hip: [-10, 90],  lean: -0.5,  lead: [18, 118], rear: [-52, 96],  front: [36, 8] , back: [-30, 8] },
  folded: { hip: [-18, 48],  lean: -0.15, lead: [22, 70],  rear: [-40, 50],  front: [34, 8],  back: [-50, 8] },
  flung:  { hip: [0, 90],    lean: -0.35, lead: [44, 136], rear: [20, 170],  front: [40, 16], back: [6, 4], roll: 0.95 },
  lying:  { hip: [0, 17],    lean: 0,     lead: [8, 8],    rear: [-4, 6]  ,  front: [-6, -62], back: [-6, -76], roll: 1.55 },
  victor: { hip: [0, 101],   lean: -0.05, lead: [20, 216], rear: [-12, 104], front: [22, 8],  back: [-22, 8] },
};
const GUARD = { lean: -0.05, lead: [28, 166], rear: [30, 150], hip: [-8, 88] };
const LOW_GUARD = { lean: 0.25, lead: [32, 114], rear: [34, 98] };

// Attacks made with a leg. The rest are made with an arm, or with both for a throw or a projectile.
const KICKS = /^(STAND_B|CROUCH_B|STAND_FB|CROUCH_FB|AIR_B|AIR_D[AB]|AIR_FB|AIR_UB|.*_D_DB_B.)$/;
const TWO_HANDED = /^THROW_|_D_DF_F/;

const between = (from, to, share) => from + (to - from) * share;
const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);
const add = ([x, y], [dx, dy]) => [x + dx, y + dy];

export function blend(from, to, share) {
  const mixed = { ...to };
  for (const [part, value] of Object.entries(from)) {
    mixed[part] = Array.isArray(value)
      ? value.map((it, axis) => between(it, to[part][axis], share))
      : between(value, to[part], share);
  }
  return mixed;
}

const pose = (name, changes) => ({ ...POSES.stand, ...POSES[name], ...changes });

export const restingPose = (name) => pose(name);

export const shoulderOf = ({ hip, lean }) =>
  add(hip, [SPINE * Math.sin(lean), SPINE * Math.cos(lean)]);

/** How many times taller than a pose a character is. */
export const sizeOf = ({ motions }) => (motions[1].body[3] - motions[1].body[2]) / HEIGHT;

/** `clock` counts frames, for what repeats. */
export function poseOf(fighter, action, character, clock) {
  const motion = character.motions[fighter.action];
  const age = motion.length - fighter.remaining;
  const base = stance(fighter, action, age / motion.length, clock);
  return motion.hit_damage ? attacking(base, action, motion, age, sizeOf(character)) : base;
}

function stance(fighter, action, progress, clock) {
  const flying = fighter.posture === 2 || fighter.vy !== 0;
  if (action === "DOWN") return pose("lying");
  if (action === "RISE") return blend(pose("lying"), pose("crouch"), clamp(1.6 * progress));
  if (action === "CHANGE_DOWN" || action === "AIR_RECOV") return pose("flung");
  if (action === "THROW_SUFFER") return pose("flung", { roll: 0.6 + 1.4 * progress });
  if (action === "THROW_HIT") return pose("retreat", { lead: [44, 190], rear: [34, 182] });
  if (action === "STAND_RECOV") return blend(pose("struck"), pose("stand"), progress ** 3);
  if (action === "CROUCH_RECOV") return blend(pose("folded"), pose("crouch"), progress ** 3);
  if (action.startsWith("CROUCH_GUARD")) return pose("crouch", LOW_GUARD);
  if (action.includes("GUARD")) return pose(flying ? "tucked" : "stand", GUARD);
  if (action === "BACK_STEP") return pose("retreat");
  if (action === "LANDING") return blend(pose("stand"), pose("crouch"), 0.6);
  if (action === "FORWARD_WALK") return stepping(pose("stand"), clock * 0.3, 30);
  if (action === "DASH") return stepping(pose("dash"), clock * 0.42, 48);
  if (flying) return pose(fighter.vy < -9 ? "rising" : "tucked");
  return breathing(pose(fighter.posture === 1 ? "crouch" : "stand"), clock);
}

function breathing(still, clock) {
  const bob = (lag, size) => [0, size * Math.sin(clock * 0.11 - lag)];
  const { hip, lead, rear } = still;
  return {
    ...still,
    hip: add(hip, bob(0, 2.5)),
    lead: add(lead, bob(0.7, 4)),
    rear: add(rear, bob(1.2, 3)),
  };
}

function stepping(still, phase, stride) {
  const foot = (at) => [stride * Math.sin(at), 8 + 0.55 * stride * Math.max(Math.cos(at), 0)];
  const hip = add(still.hip, [0, 3 * Math.cos(2 * phase)]);
  return { ...still, hip, front: foot(phase), back: foot(phase + Math.PI) };
}

/** Wind up, strike as the hit box appears, hold, and recover. */
function attacking(base, action, motion, age, size) {
  const kick = KICKS.test(action);
  const thrown = action.includes("_D_DF_F");
  const coiled = {
    ...base,
    hip: add(base.hip, [-8, -4]),
    lean: base.lean - 0.25,
    ...(kick
      ? { front: add(base.hip, [16, -Math.min(36, base.hip[1] - 12)]) }
      : { lead: add(base.lead, [-46, -16]) }),
    ...(TWO_HANDED.test(action) && { rear: add(base.rear, [-36, -12]) }),
  };
  const out = (kick ? kicking : punching)(base, aim(motion, size), TWO_HANDED.test(action));
  const [lands, ends] = [motion.startup - 2, motion.startup + (thrown ? 12 : motion.active + 2)];
  if (age < lands) return blend(base, coiled, clamp((2 * age) / lands));
  const recovered = clamp((1.5 * (age - ends)) / (motion.length - ends));
  return {
    ...blend(out, base, recovered),
    striking: age <= ends && !thrown && (kick ? "front" : "lead"),
  };
}

function aim({ reach: [, right, top, bottom], body }, size) {
  const tall = bottom - top > 125;
  const height = body[3] - (tall ? top + 35 : (top + bottom) / 2);
  return [(right - (body[0] + body[1]) / 2 - 12) / size, clamp(height / size, 8, 228)];
}

function punching(base, target, both) {
  const upward = target[1] > shoulderOf(base)[1] + 45;
  const hip = upward
    ? [10, Math.max(base.hip[1], 98)]
    : [base.hip[0], clamp(target[1] + 24, 48, base.hip[1])];
  const body = { ...base, hip, lean: upward ? 0.1 : base.lean + 0.16 };
  body.hip = add(hip, [clamp(target[0] - shoulderOf(body)[0] - 2 * ARM, 0, 30), 0]);
  const rear = both ? add(target, [-8, -14]) : add(shoulderOf(body), [-14, -26]);
  return { ...body, lead: target, rear, front: add(base.front, [14, 0]) };
}

function kicking(base, target) {
  const hip = [clamp(target[0] - 2 * LEG, 0, 50), base.hip[1] + (target[1] > 90 ? 8 : 0)];
  const body = { ...base, hip, lean: target[1] > 30 ? -0.55 : -0.25, front: target };
  const shoulder = shoulderOf(body);
  const back = [hip[0] - (hip[1] < 60 ? 44 : 20), base.back[1]];
  return { ...body, back, lead: add(shoulder, [40, 2]), rear: add(shoulder, [-34, -30]) };
}
