// Form fields, and reading them.
import { type TemplateResult, html } from "lit";

export type Option<T extends string> = [value: T, text: string];

/** Buttons of which one is chosen. */
export function segmented<T extends string>(
  label: string,
  options: Option<T>[],
  chosen: string | null,
  pick: (value: T) => void,
): TemplateResult {
  return html`<div class="segmented" role="group" aria-label=${label}>
    ${options.map(([value, text]) => html`<button type="button" aria-pressed=${value === chosen} @click=${() => pick(value)}>${text}</button>`)}
  </div>`;
}

export function select<T extends string>(
  label: string,
  options: Option<T>[],
  chosen: string | null,
  pick: (value: T) => void,
): TemplateResult {
  return html`<label>
    <span>${label}</span>
    <select aria-label=${label} @change=${(event: Event) => pick((event.target as HTMLSelectElement).value as T)}>
      ${options.map(([value, text]) => html`<option value=${value} .selected=${value === (chosen ?? "")}>${text}</option>`)}
    </select>
  </label>`;
}

export function checkbox(label: string, isChecked: boolean, toggle: () => void): TemplateResult {
  return html`<label class="checkbox"
    ><input type="checkbox" .checked=${isChecked} @change=${toggle} />${label}</label
  >`;
}

/** A date that is being typed passes through impossible ones, such as the year 20. Those are not picked. */
export function dateField(label: string, date: string | null, pick: (date: string | null) => void): TemplateResult {
  const changed = ({ target }: Event): void => {
    const { validity, value } = target as HTMLInputElement;
    if (validity.valid) pick(value || null);
  };
  return html`<label>
    <span>${label}</span>
    <input type="date" min="1400-01-01" max="9999-12-31" .value=${date ?? ""} @change=${changed} />
  </label>`;
}

export function fileButton(label: string, pick: (files: File[]) => void, isDisabled = false): TemplateResult {
  const changed = ({ target }: Event): void => {
    const field = target as HTMLInputElement;
    const files = [...(field.files ?? [])];
    // Emptied, so that the same file can be chosen again.
    field.value = "";
    if (files.length > 0) pick(files);
  };
  return html`<label class="button file"
    >${label}<input type="file" multiple ?disabled=${isDisabled} @change=${changed}
  /></label>`;
}

/** A form's text fields, trimmed. */
export function readForm(form: HTMLFormElement): Record<string, string> {
  const fields = [...new FormData(form)];
  return Object.fromEntries(
    fields.flatMap(([name, value]) => (typeof value === "string" ? [[name, value.trim()]] : [])),
  );
}

/** The text fields of a form that is being submitted, which stays on the page. */
export function formValues(event: SubmitEvent): Record<string, string> {
  event.preventDefault();
  return readForm(event.target as HTMLFormElement);
}
