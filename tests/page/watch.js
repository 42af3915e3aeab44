// Put in a page before it loads. Notes when dice are drawn, where, and when a result is shown.

const watched = { frames: [], results: [], taps: [] };
globalThis.watched = watched;
const now = () => performance.timeOrigin + performance.now();

const gl = WebGL2RenderingContext.prototype;
const { clear, getUniformLocation, uniform4f } = gl;
const places = new WeakSet();
gl.getUniformLocation = function (program, name) {
  const location = getUniformLocation.call(this, program, name);
  if (name === "place") places.add(location);
  return location;
};
gl.clear = function (mask) {
  watched.frames.push({ time: now(), dice: [] });
  clear.call(this, mask);
};
gl.uniform4f = function (location, x, y, z, w) {
  if (places.has(location)) watched.frames.at(-1).dice.push([x, y, z]);
  uniform4f.call(this, location, x, y, z, w);
};

const { requestAnimationFrame: request } = globalThis;
// By this name, a trace tells the frames from the page's other work.
globalThis.requestAnimationFrame = (draw) =>
  request(function watchedFrame(time) {
    draw(time);
  });

addEventListener("pointerup", ({ timeStamp }) =>
  watched.taps.push(performance.timeOrigin + timeStamp),
);

new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes) {
    if (target.id !== "feed" && target.id !== "counters") continue;
    for (const node of addedNodes) {
      watched.results.push({ time: now(), text: node.textContent, frames: watched.frames.length });
    }
  }
}).observe(document, { childList: true, subtree: true });
