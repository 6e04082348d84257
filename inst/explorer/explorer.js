// Shiny waits for a slider to rest. Sending its value whenever R is idle redraws during a drag, and builds no backlog.
$(document).on("change", ".js-range-slider", function () {
  if (Shiny.shinyapp?.isConnected() && !$("html").hasClass("shiny-busy")) {
    Shiny.setInputValue(this.id, $(this).data("shiny-input-binding").getValue(this));
  }
});

// Unlike navigator.clipboard, this needs no permission, and the selection shows what was copied.
$(document).on("click", "#copy", function () {
  getSelection().selectAllChildren(document.getElementById("code"));
  document.execCommand("copy");
});
