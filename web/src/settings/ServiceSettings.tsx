export function ServiceSettings() {
  return null;
}
