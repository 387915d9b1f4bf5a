// Builds elements. Text is only ever added as text, so no name can become markup.

export const byId = (id) => document.getElementById(id);

const builder =
  (create) =>
  (tag, attributes = {}, ...children) => {
    const element = create(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (value != null) element.setAttribute(name, value);
    }
    return fill(element, children);
  };

export const html = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((it) => it != null && it !== false));
  return element;
}

export const card = (title, ...content) =>
  html("section", { class: "card" }, html("h2", {}, title), content);

export const note = (text) => html("p", { class: "note" }, text);

export const percent = (share) => (share == null ? "–" : `${Math.round(100 * share)}%`);

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export const isTyping = ({ target, ctrlKey, metaKey, altKey }) =>
  target.matches("input, select, textarea, dialog, dialog *") || ctrlKey || metaKey || altKey;

/** Show a modal dialog, which is removed when it closes. */
export function openDialog(title, ...content) {
  const attributes = { class: "card prompt", "aria-label": title, onclose: () => dialog.remove() };
  const dialog = html("dialog", attributes, html("h2", { class: "verdict" }, title), content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Ask before something that cannot be undone. Resolves to whether `action` was pressed. */
export function confirmed(question, consequence, action) {
  const buttons = [
    html("button", { class: "danger", value: "yes" }, action),
    html("button", { autofocus: "" }, "Cancel"),
  ];
  const form = html("form", { method: "dialog", class: "row" }, buttons);
  const dialog = openDialog(question, html("p", {}, consequence), form);
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")),
  );
}
