// The notice of slow work, and the two buttons.

// Only a slow redraw is announced, so a drag does not flicker.
let notice;
$(document).on("shiny:busy shiny:idle shiny:disconnected", event => {
  clearTimeout(notice);
  $("#working").text("");
  if (event.type === "shiny:busy") notice = setTimeout(() => $("#working").text("Working\u2026"), 700);
});

// Unlike navigator.clipboard, this needs neither permission nor https.
function copyOnClick(button, text) {
  const label = button.text();
  button.on("click", () => {
    const field = $("<textarea readonly class='sr-only'>").val(text()).insertAfter(button);
    field[0].select();
    if (document.execCommand("copy")) button.text("Copied");
    field.remove();
    button[0].focus();
    setTimeout(() => button.text(label), 1500);
  });
}

copyOnClick($("#copy"), () => $("#code").text());
copyOnClick($("#link"), () => location.href);
