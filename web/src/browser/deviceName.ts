const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];
// Each browser also claims to be those after it.
const BROWSERS = [
  [/Edg/, "Edge"],
  [/Firefox|FxiOS/, "Firefox"],
  [/Chrom|CriOS/, "Chrome"],
  [/Safari/, "Safari"],
] as const;

/** Such as "iPhone, Safari". */
export function deviceName(agent = navigator.userAgent): string {
  const names = [
    SYSTEMS.find((each) => agent.includes(each)),
    BROWSERS.find(([sign]) => sign.test(agent))?.[1],
  ];
  return names.filter(Boolean).join(", ");
}
