// The user's work in the browser's storage, so that a reload loses none of it.

import { say } from "./draw.js";

const KEY_PREFIX = "minipnn-playground:"; // other pages of the same origin share the storage

export const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";

/** Return a store of JSON values. `getStorage` throws if the browser blocks storage. */
function createStore(getStorage) {
  return {
    /** Return the value of `key`, or null. */
    get(key) {
      try {
        return JSON.parse(getStorage().getItem(KEY_PREFIX + key));
      } catch {
        return null;
      }
    },

    set(key, value) {
      try {
        getStorage().setItem(KEY_PREFIX + key, JSON.stringify(value));
      } catch {
        say("This browser's storage is blocked or full. Press Copy link to keep your points.");
      }
    },
  };
}

export const localStore = createStore(() => localStorage);
export const sessionStore = createStore(() => sessionStorage); // separate for each tab

/** Return the key of a sample's edits: a 32-bit FNV-1a hash, which identifies it without its rows. */
function computeEditsKey({ source, sample, features, classes }) {
  let hash = 0x811c9dc5;
  for (const character of JSON.stringify([source.name, features, classes, sample.rows])) {
    hash = Math.imul(hash ^ character.codePointAt(0), 0x01000193);
  }
  return `points:${hash}`;
}

const serializePoint = ({ at, c }) => `${at},${c}`;

/**
 * Store `points` as edits of `originalPoints`, and return whether they differ. An unchanged point
 * is stored as its index, so the rows of the user's table are not copied into the storage.
 */
export function saveEditedPoints(data, points, originalPoints) {
  const indexByJson = new Map(originalPoints.map((point, index) => [JSON.stringify(point), index]));
  const entries = points.map((point) => indexByJson.get(JSON.stringify(point)) ?? point);
  const isEdited = !arePointsEqual(points, originalPoints);
  localStore.set(computeEditsKey(data), isEdited ? entries : null);
  return isEdited;
}

/** Return the points that `saveEditedPoints` stored for `data`, or null if it has no edits. */
export function loadEditedPoints(data, originalPoints) {
  const entries = localStore.get(computeEditsKey(data));
  return entries && entries.map((entry) => (entry.at ? entry : originalPoints[entry]));
}

/** Return whether two lists of points have the same coordinates and classes, in the same order. */
export function arePointsEqual(points, otherPoints) {
  return points.map(serializePoint).join() === otherPoints.map(serializePoint).join();
}
