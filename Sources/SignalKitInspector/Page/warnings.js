// The list of warnings. Choosing one selects the subscription and the stage that it names.

class WarningsView {
  constructor({ onChoose, onEnter }) {
    this.list = byId("warnings");
    this.warnings = [];
    this.chosen = -1;
    this.onChoose = onChoose;
    this.list.addEventListener("click", event => {
      const row = event.target.closest(".warning");
      if (row) this.choose(Number(row.dataset.row));
    });
    onKeys(this.list, () => ({
      ...listKeys(this.chosen, this.warnings.length, 5, row => this.choose(row)),
      " ": () => this.choose(Math.max(0, this.chosen)),
      Enter: () => {
        this.choose(Math.max(0, this.chosen));
        onEnter();
      },
    }));
  }

  show(report) {
    const previous = this.warnings[this.chosen];
    this.warnings = report.warnings;
    this.chosen = this.warnings.findIndex(
      warning => warning.kind === previous?.kind && warning.subscription === previous.subscription
        && warning.stage === previous.stage);
    this.list.hidden = this.warnings.length === 0;
    setText(byId("warning-count"), this.list.hidden ? "None" : formatCount(this.warnings.length));
    this.draw();
  }

  choose(row) {
    this.chosen = row;
    this.draw();
    this.list.children[row].scrollIntoView({ block: "nearest" });
    this.onChoose(this.warnings[row]);
  }

  // A warning stays marked only while its subscription is the selected one.
  subscriptionChanged(id) {
    if (this.chosen < 0 || this.warnings[this.chosen].subscription === id) return;
    this.chosen = -1;
    this.draw();
  }

  draw() {
    patch(this.list, this.warnings.map((warning, row) => element(
      "div",
      {
        id: `warning-${row}`, class: classes("warning", severity([warning])), role: "option",
        "aria-selected": row === this.chosen, "data-row": row, "data-kind": warning.kind,
      },
      span("warning-title", span("badge", "!"), warning.title),
      element("span", { class: "code clip", title: warning.site }, warning.site),
      element("span", { class: "message clip", title: warning.message }, warning.message),
      span("muted number", warning.count > 1 && `${formatCount(warning.count)} times`))));
    setActiveDescendant(this.list, this.chosen >= 0 && `warning-${this.chosen}`);
  }
}
