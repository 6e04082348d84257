// What the browser's own controls need to serve the explorer.

// While R is idle a slider sends each value at once, and otherwise waits for a rest. So the plot follows a drag, and no
// backlog builds.
Shiny.inputBindings.register(Object.assign(new Shiny.InputBinding(), {
  find: scope => $(scope).find(".slider input"),
  getValue: slider => slider.valueAsNumber,
  getRatePolicy: () => ({ policy: "debounce", delay: 250 }),
  subscribe(slider, send) {
    const showValue = () => slider.previousElementSibling.textContent = slider.value;
    showValue();
    slider.addEventListener("input", () => {
      showValue();
      send($("html").hasClass("shiny-busy"));
    });
  }
}));

// A model hides the views that it lacks. If one of those was open, the first opens.
function offerViews() {
  const tabs = [...document.getElementsByName("view")];
  for (const tab of tabs) tab.disabled = !tab.dataset.models.split(" ").includes($("#model").val());
  if (tabs.some(tab => tab.checked && tab.disabled)) tabs[0].click();
}

$("#model").on("change", offerViews);
