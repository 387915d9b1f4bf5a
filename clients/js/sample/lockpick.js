// @ts-check
// Taste picks the chests on offer, and difficulty the speed of the needle.
import { Playsense } from "../playsense.js";

const KINDS = ["gold", "maps", "potions", "swords", "books"];
const SERVICE = "http://127.0.0.1:8000";

const playsense = new Playsense({ url: SERVICE, game: "lockpick", player: "p1" });

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string[]} offer @returns {Promise<string>} */
function chooseChest(offer) {
  return new Promise((resolve) => {
    for (const kind of offer.toSorted()) {
      const button = element("chests").appendChild(document.createElement("button"));
      button.textContent = kind;
      button.onclick = () => {
        element("chests").replaceChildren();
        resolve(kind);
      };
    }
  });
}

/** @param {number} level @returns {Promise<boolean>} */
function pickLock(level) {
  element("news").textContent = "Stop the needle in the green.";
  element("lock").hidden = false;
  element("stop").focus();
  const sweep = element("needle").animate(
    { left: ["0%", "100%"] },
    { duration: 4000 / (level + 1), iterations: Infinity, direction: "alternate" },
  );
  return new Promise((resolve) => {
    element("stop").onclick = () => {
      const place = sweep.effect?.getComputedTiming().progress ?? 0;
      sweep.cancel();
      element("lock").hidden = true;
      resolve(Math.abs(place - 0.5) <= 0.1);
    };
  });
}

/** A liking shows once even the low end of its interval is above an even share. */
async function likingInWords(/** @type {string} */ kind) {
  const low = (await playsense.taste())?.estimate[kind]?.low ?? 0;
  return low > 1 / KINDS.length ? `You seem to like ${kind}.` : "It cannot tell yet what you like.";
}

await playsense.setLevels({ easiest: 1, hardest: 20 }, 0.7);
for (;;) {
  const favourite = await playsense.recommend(KINDS);
  const others = KINDS.filter((kind) => kind !== favourite);
  const offer = [favourite, others[Math.floor(Math.random() * others.length)]];
  const probe = await playsense.probe(offer, { kinds: KINDS });
  if (probe) offer.push(probe);

  const level = Number(playsense.level);
  const link = playsense.online ? await likingInWords(favourite) : "The service is down.";
  element("status").textContent = `Level ${level}. ${link}`;
  const chosen = await chooseChest(offer);
  playsense.observe(offer, chosen); // nothing here needs the answer

  const opened = await pickLock(level);
  element("news").textContent = `${opened ? "It opens!" : "The pick snaps."} Choose a chest.`;
  await playsense.record(level, opened ? 1 : 0);
}
