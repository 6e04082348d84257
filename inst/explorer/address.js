// Keeps the settings in the address: each that differs from its default, under the name of its input. Text from the
// address is only tried on a control, which takes it or not. It never reaches R.

const isBox = field => field.type === "checkbox" || field.type === "radio";

function readSetting(fields) {
  return fields.filter(field => !isBox(field) || field.checked).map(field => field.value).join();
}

function writeSetting(fields, text) {
  for (const field of fields) {
    if (isBox(field)) field.checked = text.split(",").includes(field.value);
    else field.value = text;
  }
}

// Whether a control holds what was written to it. A slider would round or clamp, and a menu go blank.
function holds(fields, text) {
  const plain = text => text.split(",").map(item => item === "" || isNaN(item) ? item : Number(item)).sort().join();
  return (text !== "" || fields[0].type === "checkbox") && plain(readSetting(fields)) === plain(text);
}

const settings = new Map();
for (const field of document.querySelectorAll(".explorer input, .explorer select")) {
  // Or a browser that reloads would put back its own memory of the control.
  field.autocomplete = "off";
  const name = field.name || field.id;
  settings.set(name, [...(settings.get(name) ?? []), field]);
}
const defaults = new Map([...settings].map(([name, fields]) => [name, readSetting(fields)]));

// Other names in the address stay, as a server or RStudio may have put them there.
function saveSettings() {
  const address = new URL(location);
  for (const [name, fields] of settings) {
    if (readSetting(fields) === defaults.get(name)) address.searchParams.delete(name);
    else address.searchParams.set(name, readSetting(fields));
  }
  history.replaceState(null, "", address);
}

for (const [name, text] of new URLSearchParams(location.search)) {
  const fields = settings.get(name);
  if (!fields) continue;
  writeSetting(fields, text);
  if (!holds(fields, text)) writeSetting(fields, defaults.get(name));
}
offerViews();
saveSettings();
$(".explorer").on("change", saveSettings);
