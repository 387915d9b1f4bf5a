// Each puzzle takes a level from 1 to 20. Its first answer is the right one.
export const below = (limit) => Math.floor(Math.random() * limit);

export const shuffled = (items) =>
  items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);

const near = (right, steps) => [right, ...shuffled(steps).slice(0, 3).map((step) => right + step)];

export const PUZZLES = {
  sums(level) {
    const terms = Array.from({ length: 2 + Math.floor(level / 7) }, () => 6 + below(level ** 2 + 3));
    const sum = terms.reduce((a, b) => a + b);
    return { ask: "Add them up.", shown: terms.join(" + "), answers: near(sum, [-10, -1, 1, 10, 20]) };
  },

  counting(level) {
    const count = 3 + 2 * level + below(3);
    const shown = shuffled([..."●".repeat(count), ..."○".repeat(level)]).join(" ");
    return { ask: "How many are filled?", shown, answers: near(count, [-3, -2, -1, 1, 2, 3]) };
  },

  memory(level) {
    const digits = Array.from({ length: 3 + Math.ceil(level / 2) }, () => below(10));
    const altered = (by, place = below(digits.length)) => digits.with(place, (digits[place] + by) % 10);
    const answers = [digits, altered(1), altered(4), altered(7)].map((it) => it.join(""));
    return { ask: "Remember this.", shown: answers[0], seconds: 2.5 - level / 10, answers };
  },

  letters(level) {
    const letters = shuffled([..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"]).slice(0, 4 + level);
    const shown = shuffled([...letters, letters[0]]).join(" ");
    return { ask: "Which letter is there twice?", shown, answers: letters.slice(0, 4) };
  },
};
