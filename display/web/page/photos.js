// Photos of a hand. The browser shrinks them, and so also opens whatever kind its own camera saves.

import { post } from "./link.js";
import { state, tell } from "./state.js";

const LONGEST_SIDE = 2400;
const QUALITY = 0.92;

let queue = Promise.resolve();
let waiting = 0;

export const isReading = () => waiting > 0;

// By a data: address, since some apps' browsers allow no other for a file.
function opened(file) {
  return new Promise((resolve, onerror) => {
    const image = Object.assign(new Image(), { onload: () => resolve(image), onerror });
    const reader = Object.assign(new FileReader(), { onload: () => (image.src = reader.result), onerror });
    reader.readAsDataURL(file);
  });
}

async function shrunk(file) {
  const image = await opened(file);
  const zoom = Math.min(1, LONGEST_SIDE / Math.max(image.naturalWidth, image.naturalHeight));
  const size = { width: image.naturalWidth * zoom, height: image.naturalHeight * zoom };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
}

async function read(file, add) {
  tell(state.view.words.reading, "wait", true);
  const photo = await shrunk(file).catch(() => null);
  const answer = photo ? await post("/photo", photo) : tell(state.view.words.bad_photo);
  const isAdded = answer && (await add(answer.cards));
  waiting -= 1;
  if (isAdded) tell("");
  else state.draw();
}

// One after another, and after any that are still being read.
export function readPhotos(files, add) {
  waiting += files.length;
  for (const file of files) queue = queue.then(() => read(file, add));
}
