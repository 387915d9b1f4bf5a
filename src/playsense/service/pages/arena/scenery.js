// A mountain terrace at dusk. The distance is painted once; the terrace moves with the camera.

export const [WIDTH, HEIGHT] = [960, 540];

const SHARPNESS = 1.5;
const OVERHANG = 60;
let distance;

function gradient(context, top, bottom, colours) {
  const fade = context.createLinearGradient(0, top, 0, bottom);
  colours.forEach((colour, at) => fade.addColorStop(at / (colours.length - 1), colour));
  return fade;
}

export function disc(context, x, y, radius, colour, squash = 1) {
  context.fillStyle = colour;
  context.beginPath();
  context.ellipse(x, y, radius, radius * squash, 0, 0, 2 * Math.PI);
  context.fill();
}

export function glow(context, x, y, radius, colour) {
  const fade = context.createRadialGradient(x, y, 0, x, y, radius);
  fade.addColorStop(0, colour);
  fade.addColorStop(1, `${colour.slice(0, 7)}00`);
  disc(context, x, y, radius, fade);
}

/** The same scatter on every visit, from 0 to 1. */
const scatter = (number) => Math.abs(Math.sin(number * 127.1) * 43758.5453) % 1;

function paintDistance() {
  const canvas = new OffscreenCanvas((WIDTH + 2 * OVERHANG) * SHARPNESS, HEIGHT * SHARPNESS);
  const context = canvas.getContext("2d", { alpha: false });
  context.scale(SHARPNESS, SHARPNESS);
  context.fillStyle = gradient(context, 0, 400, [
    "#171538",
    "#3a2560",
    "#8c3f72",
    "#e8735e",
    "#ffc583",
  ]);
  context.fillRect(0, 0, canvas.width, HEIGHT);
  for (let star = 0; star < 90; star++) {
    const y = 190 * scatter(star + 0.5) ** 1.5;
    disc(
      context,
      1080 * scatter(star),
      y,
      0.4 + scatter(star + 0.2),
      `rgb(255 255 255 / ${0.8 - y / 240})`,
    );
  }
  glow(context, 560, 275, 300, "#ffb07070");
  disc(context, 560, 275, 112, gradient(context, 163, 380, ["#fff1c9", "#ffb469"]));
  for (let cloud = 0; cloud < 14; cloud++) {
    const [x, y] = [1080 * scatter(cloud + 3.3), 130 + 150 * scatter(cloud + 7.7)];
    disc(context, x, y, 70 + 110 * scatter(cloud + 1.1), "#f59a8a45", 0.035);
  }
  ridge(context, 1, 322, 125, ["#9a4f7f", "#ee9778"]);
  ridge(context, 2, 362, 100, ["#5f3570", "#c06c79"]);
  for (const [x, y] of [
    [168, 372],
    [905, 392],
  ])
    pagoda(context, x, y);
  ridge(context, 3, 402, 60, ["#38265a", "#744570"]);
  return canvas;
}

function ridge(context, seed, base, height, colours) {
  context.fillStyle = gradient(context, base - height, base + 60, colours);
  context.beginPath();
  context.moveTo(0, HEIGHT);
  for (let x = 0; x <= 1100; x += 22) {
    const valley = Math.min(Math.abs(x - 560) / 380, 1);
    const peaks =
      Math.abs(((x / 210 + seed * 0.63) % 1) - 0.5) + 0.5 * Math.sin(x / 160 + seed) ** 2;
    context.lineTo(x, base - height * valley * peaks - 13 * scatter(x + seed));
  }
  context.lineTo(1100, HEIGHT);
  context.fill();
}

function pagoda(context, x, base) {
  for (let storey = 0; storey < 4; storey++) {
    const [y, half] = [base - 24 - storey * 25, 36 - storey * 6];
    context.fillStyle = "#43295f";
    context.fillRect(x - half / 2, y, half, storey ? 25 : 70);
    context.fill(
      new Path2D(
        `M${x - half} ${y - 4} Q${x - 8} ${y - 3} ${x} ${y - 20} Q${x + 8} ${y - 3} ${x + half} ${y - 4} l-7 7 H${x - half + 7}Z`,
      ),
    );
    context.fillStyle = "#ffc87a";
    context.fillRect(x - 2, y + 6, 4, 6);
  }
}

/** `pan` runs from -1 to 1 across the stage. */
export function drawDistance(context, pan) {
  distance ??= paintDistance();
  context.drawImage(distance, -OVERHANG * (1 + pan), 0, WIDTH + 2 * OVERHANG, HEIGHT);
}

/** In the stage's own coordinates. `eye` is the camera's x, toward which the paving runs. */
export function drawTerrace(context, { width, floor }, eye, clock) {
  const [left, span, far, near] = [-180, width + 360, floor - 42, floor + 90];
  context.fillStyle = "#271b42";
  context.fillRect(left, far - 46, span, 7);
  context.fillRect(left, far - 16, span, 17);
  for (let x = left; x < left + span; x += 30) context.fillRect(x - 2, far - 42, 4, 30);
  for (const x of [0, 0.36, 0.64, 1]) lantern(context, x * width, far, clock);

  context.fillStyle = gradient(context, far, near, ["#9a5a6c", "#553a62", "#231a3c"]);
  context.fillRect(left, far, span, near - far);
  context.beginPath();
  for (let x = left; x <= left + span; x += 80) {
    context.moveTo(x, far);
    context.lineTo(eye + (x - eye) * 2.1, near);
  }
  for (const depth of [0, 13, 31, 56, 90]) {
    context.moveTo(left, far + depth);
    context.lineTo(left + span, far + depth);
  }
  Object.assign(context, { strokeStyle: "#1b143555", lineWidth: 1.5 });
  context.stroke();
}

function lantern(context, x, base, clock) {
  context.save();
  context.translate(x, base);
  context.fillStyle = "#271b42";
  context.fill(
    new Path2D(
      "M-13 0 L-7 -14 V-70 L-15 -76 V-102 H-26 Q-6 -108 0 -124 Q6 -108 26 -102 H15 V-76 L7 -70 V-14 L13 0Z",
    ),
  );
  glow(context, 0, -89, 46 + 3 * Math.sin(clock * 0.13 + x), "#ffb45a80");
  context.fillStyle = "#ffe2a0";
  context.fillRect(-10, -98, 8.5, 18);
  context.fillRect(1.5, -98, 8.5, 18);
  context.restore();
}
