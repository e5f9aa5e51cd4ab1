import type { Service } from "../service/Service";

/** The machine that keeps the schedule. */
type Keeper = Pick<Service, "placeAddress">;

export const scheduleAddress = (on: Keeper, schedule: string): string =>
  on.placeAddress("schedules", { schedule });

export const editAddress = (on: Keeper, edit: string): string => on.placeAddress("schedules", { edit });

/** Each origin, such as an example or a run, has a draft of its own, so that none overwrites another. */
export const addAddress = (on: Keeper, origin = "blank"): string =>
  on.placeAddress("schedules", { add: origin });
