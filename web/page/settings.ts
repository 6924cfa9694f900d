// The form of options, as options of the package.

import type { EpMode, FormatOptions, ReadOptions, ValidateOptions, Variant } from "../pkg/index.js";
import { byId, onClick } from "./dom.js";

const form = byId<HTMLFormElement>("options");

onClick("show-options", () => {
  form.hidden = !form.hidden;
  byId("show-options").setAttribute("aria-expanded", String(!form.hidden));
});

function chosen(name: string): string | undefined {
  return new FormData(form).get(name)?.toString() || undefined;
}

/** `listener` gets the name of the option. */
export function onSettingChange(listener: (name: string) => void): void {
  form.addEventListener("change", (event) => listener((event.target as HTMLInputElement).name));
}

/** The language belongs to a version of the text, and the form shows that of the current one. */
export const languageField = form.elements.namedItem("language") as HTMLSelectElement;

export function forOpening(): ReadOptions {
  return { encoding: chosen("encoding") };
}

export function forReading(): ReadOptions {
  const variant = chosen("variant");
  const rules =
    variant === "chess960" ? { chess960: true } : { variant: variant as Variant | undefined };
  return { language: chosen("language"), ...rules };
}

export function forChecking(): ValidateOptions {
  return { ...forReading(), warn: chosen("tournament") && "tournament" };
}

export function forFormatting(): FormatOptions {
  return {
    ...forReading(),
    epMode: chosen("epMode") as EpMode | undefined,
    repair: Boolean(chosen("repair")),
  };
}
