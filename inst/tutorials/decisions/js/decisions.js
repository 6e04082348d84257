// Answers and hints wrap, to fit RStudio's narrow pane.
ace.config.setDefaultValue("session", "wrap", true);

// learnr passes no empty answer to the checker, but it does pass a comment.
$(document).on("shiny:inputchanged", ({ value }) => {
  if (value?.should_check && value.code.trim() === "") value.code = "# Your answer";
});
