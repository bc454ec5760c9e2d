// Files that are dropped on the page, or chosen.

import { button, h } from "../dom.js";

/** Returns the files at and below an entry, each named by its path. @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesOf(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (const files = []; ; ) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files.flat();
    files.push(...(await Promise.all(batch.map(filesOf))));
  }
}

/** Makes the whole page a place to drop files and folders. @param {() => string} hint @param {(files: File[]) => void} take */
export function onDrop(hint, take) {
  const veil = h("div", { class: "veil", hidden: true });
  veil.addEventListener("dragleave", () => veil.toggleAttribute("hidden", true));
  document.body.append(veil);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    veil.dataset.hint = hint();
    veil.hidden = false;
  });
  addEventListener("drop", async (event) => {
    veil.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const entries = [...event.dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    take(entries.some((entry) => entry.isDirectory) ? (await Promise.all(entries.map(filesOf))).flat() : [...event.dataTransfer.files]);
  });
}

/** @param {string} label @param {(files: File[]) => void} take @param {{multiple?: boolean, primary?: boolean}} options */
export function fileButton(label, take, { multiple = false, primary = false } = {}) {
  const input = h("input", { type: "file", multiple, hidden: true });
  input.addEventListener("change", () => {
    if (input.files?.length) take([...input.files]);
    input.value = "";
  });
  return h(
    "span",
    {},
    button(label, () => input.click(), { class: primary && "primary" }),
    input,
  );
}

/** @param {Blob} file @returns {Promise<string>} */
export function base64(file) {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
  });
}
