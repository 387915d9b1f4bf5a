// What benchmarks/portable.py times, in Node and in Chromium. The players are simulated.
const names = (count, word) => Array.from({ length: count }, (_, number) => `${word} ${number}`);

let state = 1;
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
const pick = (items) => items[Math.min(below(items.length), below(items.length))];

/** Microseconds for a turn: the median over nine new players, of their mean over `turns`. */
function timed(newPlayer, turn, turns = 300) {
  const means = Array.from({ length: 9 }, (_, seed) => {
    const player = newPlayer(seed);
    const start = performance.now();
    for (let number = 0; number < turns; number++) turn(player, number);
    const mean = ((performance.now() - start) * 1000) / turns;
    player.free();
    return mean;
  });
  return means.sort((a, b) => a - b)[4];
}

function models({ Difficulty, Matcher, Taste, Content, Director }) {
  const scores = Object.fromEntries(names(30, "move").map((move) => [move, below(200) / 100 - 1]));
  const jobs = {
    "Difficulty: next and record": [
      (seed) => new Difficulty([1, 20], { seed }),
      (it) => it.record(it.next(), below(2)),
    ],
    "Matcher: choose among 30 moves": [
      (seed) => new Matcher({ seed }),
      (it, number) => (number % 50 < 49 ? it.choose(scores) : it.finish(below(2))),
    ],
  };
  for (const kinds of [names(8, "kind"), names(80, "kind")]) {
    jobs[`Taste of ${kinds.length} kinds: probe and observe`] = [
      (seed) => new Taste(kinds, { seed }),
      (it) => {
        const offer = [pick(kinds), pick(kinds), pick(kinds)];
        offer.push(it.probe(offer) ?? offer[0]);
        it.observe(offer, offer.toSorted()[0]);
      },
    ];
  }
  for (const count of [100, 1000]) {
    const [items, tags] = [names(count, "item"), names(12, "tag")];
    const content = new Content(new Map(items.map((item) => [item, [...new Set([pick(tags), pick(tags)])]])), {
      difficulties: Object.fromEntries(items.map((item) => [item, below(10)])),
    });
    const newPlayer = (seed) => new Director(content, { seed, repeat: true });
    jobs[`Director of ${count} items: next and record`] = [newPlayer, (it) => it.record(it.next(), below(3) > 0)];
    jobs[`Director of ${count} items: offer, observe and record`] = [
      newPlayer,
      (it) => {
        const offer = it.offer(3);
        it.observe(offer, offer.toSorted()[0]);
        it.record(offer.toSorted()[0], below(3) > 0);
      },
    ];
  }
  return jobs;
}

export async function turns(module) {
  const start = performance.now();
  const playsense = await (await import(module)).load();
  const difficulty = new playsense.Difficulty([1, 20]);
  difficulty.next();
  const lines = [`Ready, with a first answer: ${(performance.now() - start).toFixed(1)} ms`];
  for (const [name, job] of Object.entries(models(playsense))) {
    lines.push(`${name}: ${timed(...job).toFixed(1)} µs`);
  }
  return lines;
}

/** Simulations a second, from Connect Four's empty board. */
export async function search(module, simulations) {
  const { Opponent } = await (await import(module)).load();
  const newPlayer = (seed) => new Opponent({ strength: 1, simulations, seed });
  return (simulations * 1e6) / timed(newPlayer, (it) => it.newMatch({ first: "opponent" }).reply(), 1);
}

/** Memory after each tenth of a million turns of each model, and of ten thousand passing players. */
export async function memory(module) {
  const playsense = await (await import(module)).load();
  const jobs = Object.entries(models(playsense)).filter(([name]) => !/80|1000/.test(name));
  const [staying, sizes] = [jobs.map(([, [newPlayer]]) => newPlayer(0)), []];
  for (let number = 1; number <= 1e6; number++) {
    for (const [at, [, [newPlayer, turn]]] of jobs.entries()) {
      turn(staying[at], number);
      if (number % 100) continue;
      const passing = newPlayer(number);
      turn(passing, 0);
      passing.free();
    }
    if (number % 1e5 === 0) sizes.push(playsense.memoryBytes());
  }
  return sizes;
}
