// A service worker. It keeps the game's files, so that the page also opens with no network.
const FILES = ["./", "game.js", "puzzles.js", "playsense/playsense-core.js", "playsense/playsense-core.wasm"];

self.oninstall = (event) => event.waitUntil(caches.open("quick-wits").then((it) => it.addAll(FILES)));

self.onfetch = (event) => {
  const kept = () => caches.match(event.request.mode === "navigate" ? "./" : event.request);
  event.respondWith(fetch(event.request).catch(kept));
};
