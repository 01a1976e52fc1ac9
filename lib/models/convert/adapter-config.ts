import { invalidFile, unsupportedFeature } from "../file-errors";
import { type JsonObject, positiveInteger, positiveNumber, readObject, sectionOf } from "../json";

export interface AdapterConfig {
  /** The repository or folder that it was trained on. */
  base: string | undefined;
  /** For a module such as `model.layers.0.mlp.up_proj`, whose weight gains `scale` × B × A. */
  settingsOf(module: string): { rank: number; scale: number };
}

export const MERGE_WITH_PEFT =
  "Merge the adapter with PEFT's merge_and_unload(), and convert the saved model.";

const VARIANT_SWITCHES = [
  "alora_invocation_tokens",
  "arrow_config",
  "fan_in_fan_out",
  "kasa_config",
  "layer_replication",
  "lora_bias",
  "modules_to_save",
  "monteclora_config",
  "target_parameters",
  "trainable_token_indices",
];
// The others, such as PiSSA and LoftQ, alter the base's weights before training.
const PLAIN_INITIALISATIONS: unknown[] = [true, false, "gaussian", "eva", "orthogonal"];

/** Reads PEFT's `adapter_config.json`, and refuses anything but plain or rank-stabilized LoRA. */
export function readAdapterConfig(path: string): AdapterConfig {
  const json = readObject(path);
  const variant = foreignVariant(json);
  if (variant) throw unsupportedFeature(path, variant, MERGE_WITH_PEFT);

  const rankOf = patternLookup(path, json.rank_pattern, json.r);
  const alphaOf = patternLookup(path, json.alpha_pattern, json.lora_alpha);
  const base = json.base_model_name_or_path;
  return {
    base: typeof base === "string" && base !== "" ? base : undefined,
    settingsOf(module) {
      const rank = positiveInteger(path, "r", rankOf(module));
      const alpha = positiveNumber(path, "lora_alpha", alphaOf(module));
      return { rank, scale: alpha / (json.use_rslora ? Math.sqrt(rank) : rank) };
    },
  };
}

function foreignVariant(json: JsonObject): string | undefined {
  const setting = (key: string) => `"${key}": ${JSON.stringify(json[key])}`;
  if (json.peft_type !== "LORA") return setting("peft_type");
  if ((json.bias ?? "none") !== "none") return setting("bias");
  if (!PLAIN_INITIALISATIONS.includes(json.init_lora_weights ?? true)) return setting("init_lora_weights");
  // PEFT names its variants `use_dora`, `use_qalora` and so on, so this also catches those yet to come.
  const isVariant = (key: string) => VARIANT_SWITCHES.includes(key) || /^use_(?!rslora$)\w+$/.test(key);
  const isOn = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  const key = Object.keys(json).find((name) => isVariant(name) && isOn(json[name]));
  return key && setting(key);
}

/** As in PEFT, the first pattern that matches the whole of a module's last name parts wins. */
function patternLookup(path: string, patterns: unknown, fallback: unknown): (module: string) => unknown {
  const rules = Object.entries(sectionOf(patterns)).map(([pattern, value]) => {
    try {
      return { matcher: new RegExp(`(?:^|\\.)(?:${pattern})$`), value };
    } catch {
      throw invalidFile(path, `has the unreadable pattern ${JSON.stringify(pattern)}`);
    }
  });
  return (module) => rules.find(({ matcher }) => matcher.test(module))?.value ?? fallback;
}
