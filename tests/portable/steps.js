// Repeats recorded steps through the public classes. It runs in Node, a page and a worker.
import { load, PlaysenseError } from "./playsense-core.js";

const matches = new WeakMap();
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Arguments go by place where the method has a parameter of that name, and else as options. */
function inOrder(method, named) {
  const rest = { ...named };
  const parameters = /(?:constructor|^\w+)\((.*?)\)/m.exec(method.toString().replace(/^class.*/, ""));
  return (parameters[1].match(/\w+/g) ?? []).map((name) => {
    const value = name === "options" ? rest : rest[name];
    delete rest[name];
    return value;
  });
}

function perform(playsense, objects, step) {
  const named = Object.fromEntries(
    Object.entries(step.arguments).map(([name, it]) => [camel(name), objects[it?.$object] ?? it]),
  );
  const [kind, name] = [playsense[step.class], camel(step.method)];
  const keep = (made) => {
    objects[step.object]?.free();
    objects[step.object] = made;
  };
  if (name === "new") return keep(new kind(...inOrder(kind, named)));
  if (name === "fromJson") {
    const { state, ...others } = named;
    return keep(kind.fromJSON(state, ...Object.values(others)));
  }
  if (name.startsWith("with")) {
    const { [step.class.toLowerCase()]: old, ...others } = named;
    return keep(old[name](...inOrder(old[name], others)));
  }
  const owner = objects[step.object];
  if (name === "toJson") return owner.toJSON(named);
  if (name === "newMatch") return void matches.set(owner, owner.newMatch(named));
  const model = name in owner || name.startsWith("set") ? owner : matches.get(owner);
  if (name === "setChallenge") return void (model.challenge = named);
  if (name.startsWith("set")) return void Object.assign(model, named);
  if (!model) throw new PlaysenseError("JavaScript has no match to call this on.");
  const found = model[name];
  const answer = typeof found === "function" ? model[name](...inOrder(found, named)) : found;
  if (answer?.outOfReach === undefined && name !== "board") return answer;
  return Object.fromEntries(Object.entries(answer).map(([key, value]) => [snake(key), value]));
}

/** Takes and gives JSON. Any error but our own, such as a trap, ends the run. */
export async function run(steps) {
  const [playsense, objects] = [await load(), {}];
  const outcomes = JSON.parse(steps).map((step) => {
    try {
      return { answer: perform(playsense, objects, step) ?? null };
    } catch (error) {
      if (error instanceof PlaysenseError) return { error: error.message };
      throw new Error(`${JSON.stringify(step).slice(0, 2000)}: ${error.stack}`);
    }
  });
  return JSON.stringify(outcomes);
}
