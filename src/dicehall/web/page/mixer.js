// A worker that mixes a throw's knocks, which for sixty dice would cost the page several frames.

/**
 * @typedef {object} Score
 * @property {number} id
 * @property {Int16Array} contacts
 * @property {Float32Array[][]} samples By surface and variant.
 * @property {number} width Of the stereo picture.
 * @property {number} first The frame of the throw at which the clip starts.
 * @property {number} pace Samples to a frame.
 * @property {number} length
 */

/** @typedef {{id: number, sides: Float32Array<ArrayBuffer>[]}} Clip */

// A contact is a frame, 256ths of a frame, a surface, an impulse, a size, and then in 4096ths
// its side, loudness and pitch.
const CONTACT = 8;
const PEAK = 0.9;

/**
 * @param {Score} score
 * @returns {Clip}
 */
export function mix({ id, contacts, samples, width, first, pace, length }) {
  const left = new Float32Array(length);
  const right = new Float32Array(length);
  for (let at = 0; at < contacts.length; at += CONTACT) {
    const start = Math.round((contacts[at] + contacts[at + 1] / 256 - first) * pace);
    const variants = samples[contacts[at + 2]];
    if (start < 0 || !variants) continue;
    const knock = variants[(at / CONTACT) % variants.length];
    const [side, loudness, pitch] = [5, 6, 7].map((field) => contacts[at + field] / 4096);
    const angle = ((width * side + 1) * Math.PI) / 4;
    const [toLeft, toRight] = [loudness * Math.cos(angle), loudness * Math.sin(angle)];
    const end = Math.min(start + (knock.length - 2) / pitch, length);
    for (let sample = start; sample < end; sample++) {
      const place = (sample - start) * pitch;
      const whole = Math.floor(place);
      const level = knock[whole] + (knock[whole + 1] - knock[whole]) * (place - whole);
      left[sample] += toLeft * level;
      right[sample] += toRight * level;
    }
  }
  const peak = left.reduce(
    (most, level, at) => Math.max(most, Math.abs(level), Math.abs(right[at])),
    PEAK,
  );
  return { id, sides: [left, right].map((side) => side.map((level) => (level * PEAK) / peak)) };
}

addEventListener("message", ({ data }) => {
  const clip = mix(data);
  postMessage(clip, { transfer: clip.sides.map((side) => side.buffer) });
});
