// A button with an icon. While it is off it keeps the focus, which a disabled button would lose.
import type { JSX } from "preact";
import { Icon, type IconName } from "./Icon.tsx";

interface Props {
  id: string;
  icon: IconName;
  label: string;
  act: () => unknown;
  isOff?: boolean;
  isPressed?: boolean;
}

export function Action({ id, icon, label, act, isOff = false, isPressed }: Props): JSX.Element {
  return (
    <button id={id} aria-disabled={isOff} aria-pressed={isPressed} onClick={() => isOff || act()}>
      <Icon name={icon} />
      {label}
    </button>
  );
}
