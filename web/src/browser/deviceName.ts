const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];
// The order matters: Edge's user agent also names Chrome and Safari, and Chrome's names Safari.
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
