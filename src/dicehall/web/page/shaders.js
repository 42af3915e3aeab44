// The arena's shading as GLSL: arena/picture's dice.py, shadows.py and flourish.py.

/** Of the outline of any solid, seen from any side. */
export const MOST_CORNERS = 10;

const HEAD = `#version 300 es
precision highp float;
precision mediump sampler2DArray;
float ramp(float value, float start, float end) {
  return smoothstep(0.0, 1.0, (value - start) / (end - start));
}
`;

export const DIE_VERTEX = `${HEAD}
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 right;
layout(location = 3) in vec3 up;
layout(location = 4) in vec4 onFace;  // Place on the tile, face, depth of the resin's colour.
uniform mat3x4 camera;
uniform vec4 fit;
uniform vec3 eye, light;
uniform mat3 rotation;
uniform vec4 place;    // Position and size.
uniform vec4 reading;  // Rolled face, quarter turns, sides, reach.
uniform vec2 marking;  // How far it is marked; whether its top keeps its ink.
out vec3 seen;
out vec3 onTile;
out float depth;
flat out vec4 inking;  // Strength, brightness, and a step on the tile toward the lamp.

void main() {
  vec3 projected = vec4(place.xyz + rotation * point * place.w, 1.0) * camera;
  float distance = projected.z;
  gl_Position = vec4(projected.xy * fit.xy + fit.zw * distance, 1.1 * distance - 2.1, distance);

  vec3 toward = normalize(eye - place.xyz);
  mat3 facing = mat3(
    normalize(vec3(1, 0, 0) - toward * toward.x), normalize(vec3(0, toward.z, -toward.y)), toward);
  seen = (rotation * normal) * facing;

  float angle = reading.y * 1.5707963;
  mat2 toTile = mat2(cos(angle), sin(angle), sin(angle), -cos(angle)) / (2.0 * reading.w);
  onTile = vec3(0.5 + toTile * onFace.xy, onFace.z);
  depth = onFace.w;

  bool isD4 = reading.z == 4.0;
  bool onTop = isD4 || onFace.z == reading.x;
  float sideInk = reading.z == 6.0 ? 0.72 * marking.y : 0.05 + 0.35 * marking.y;
  float headOn = dot(rotation * cross(right, up), toward);
  vec3 lamp = light * rotation;
  inking = vec4(
    mix(1.0, onTop ? marking.y : sideInk, marking.x) * ramp(headOn, 0.02, 0.3),
    1.0 + marking.x * (onTop ? 0.06 : -0.1) + (isD4 ? 0.24 : 0.0),
    toTile * vec2(dot(right, lamp), dot(up, lamp)) * 0.044);
}`;

export const DIE_FRAGMENT = `${HEAD}
in vec3 seen;
in vec3 onTile;
in float depth;
flat in vec4 inking;
uniform sampler2DArray art;
uniform sampler2D globes, pearl;
uniform float globeRange;
uniform vec3 layers[5];  // Body, ink, gloss, body in shade, swirl.
uniform vec2 finish;     // Whether it is metal; opacity.
out vec4 colour;

void main() {
  vec3 normal = normalize(seen);
  vec2 onGlobe = 0.5 + 0.497 * normal.xy;
  vec2 lit = texture(globes, vec2(onGlobe.x, (onGlobe.y + finish.x) / 2.0)).rg * globeRange;
  float diffuse = lit.r * inking.y;
  float swirl = texture(pearl, vec2(onTile.x, (mod(round(onTile.z), 4.0) + onTile.y) / 4.0)).r;
  float ink = texture(art, onTile, -0.6).r * inking.x;
  // The numerals are engraved: on the lamp's side, their wall shades the paint.
  float paint = ink * (0.6 + 0.4 * texture(art, onTile + vec3(inking.zw, 0), -0.6).r);
  vec3 body = layers[0] + layers[3] * (1.0 - diffuse) + layers[4] * swirl;
  vec3 sum = (body * diffuse * depth + layers[2] * lit.g) * (1.0 - ink)
    + layers[1] * (0.8 * diffuse + 0.2) * paint;
  float rim = 1.0 - 0.28 * pow(min(dot(normal.xy, normal.xy), 1.0), 6.0);
  colour = vec4(min(sum, 1.0) * rim, 1.0) * finish.y;
}`;

export const FELT_VERTEX = `${HEAD}
uniform vec4 fit;
uniform vec4 box;
out vec2 at;

void main() {
  at = mix(box.xy, box.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
  gl_Position = vec4(at * fit.xy + fit.zw, 0, 1);
}`;

const FELT_HEAD = `${HEAD}
in vec2 at;
uniform mat3 toRim;
uniform vec3 rim;
out vec4 colour;

// The rim stands above the felt, and hides the shade and the light that fall there.
float uncovered() {
  vec3 ray = toRim * vec3(at, 1);
  vec2 past = abs(ray.xy / ray.z) - vec2(rim.x, 1) + rim.z;
  return ramp(length(max(past, 0.0)) - rim.z, 0.004, -0.004);
}
`;

export const SHADOW_FRAGMENT = `${FELT_HEAD}
uniform vec4 shade;  // Blur, the lamp's share, the room's share, strength.
uniform vec4 reaches[8];  // How far each of two outlines reaches in sixteen directions.

float beyond(int first) {
  const vec4 cosines = vec4(1.0, 0.9238795, 0.7071068, 0.3826834);
  const vec4 sines = vec4(0.0, 0.3826834, 0.7071068, 0.9238795);
  vec4 along = cosines * at.x + sines * at.y, across = cosines * at.y - sines * at.x;
  vec4 gaps = max(
    max(along - reaches[first], across - reaches[first + 1]),
    max(-along - reaches[first + 2], -across - reaches[first + 3]));
  return max(max(gaps.x, gaps.y), max(gaps.z, gaps.w));
}

void main() {
  float lamp = ramp(beyond(0), shade.x, -1.3 * shade.x) * shade.y;
  float room = ramp(beyond(4), shade.x, -1.3 * shade.x) * shade.z;
  colour = vec4(0, 0, 0, 0.86 * (1.0 - (1.0 - lamp) * (1.0 - room)) * shade.w * uncovered());
}`;

export const GLOW_FRAGMENT = `${FELT_HEAD}
uniform vec4 glow;    // Colour and strength.
uniform vec4 ripple;  // The die's centre and radius, and how far the ring has spread.
uniform vec2 core[${MOST_CORNERS + 1}];  // The die's outline before rounding, as a closed line.
uniform float bevel;

float beyond() {
  float least = 1e9;
  for (int corner = 0; corner < ${MOST_CORNERS}; corner++) {
    vec2 edge = core[corner + 1] - core[corner], offset = at - core[corner];
    float along = clamp(dot(offset, edge) / max(dot(edge, edge), 1e-6), 0.0, 1.0);
    least = min(least, distance(offset, along * edge));
  }
  return least - bevel;
}

float blurred(float gap, float spread) {
  return ramp(gap, 2.2 * spread, -2.2 * spread);
}

void main() {
  float gap = beyond() / ripple.z;
  float aura = min(2.4 * blurred(gap, 0.07) + 1.2 * blurred(gap, 0.26), 1.0) * glow.a;
  float left = max(1.0 - ripple.w, 1e-6);
  float front = 0.8 + 1.25 * (1.0 - pow(left, 2.5));
  float off = (distance(at, ripple.xy) / ripple.z - front) / 0.08;
  float ring = 0.94 * pow(left, 1.3) * exp(-off * off);
  colour = vec4(glow.rgb, 1) * (1.0 - (1.0 - aura) * (1.0 - ring)) * uncovered();
}`;
