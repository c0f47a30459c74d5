import DemoTerminal

private enum Style: Int {
    case bold = 1
    case faint = 2
    case red = 31
    case green = 32
    case yellow = 33
    case cyan = 36
}

/// The only way that text gets to the screen, so none of it can drive the terminal.
private func paint(_ text: String, _ styles: Style...) -> String {
    "\u{1B}[\(styles.map { "\($0.rawValue)" }.joined(separator: ";"))m\(text.asPlainText)\u{1B}[0m"
}

/// The escape codes and text that draw the whole screen and leave the cursor after the draft.
///
/// Everything is written at the bottom and scrolls up under the header. The terminal therefore does the wrapping, and
/// nothing here needs to know the size of the window or the width of a character.
func render(_ app: App, _ entries: [Entry], _ status: ChatClient.Status, _ composer: Composer) -> String {
    let colour: Style = status == .online ? .green : status == .connecting ? .yellow : .red
    let header: String =
        paint("● \(status.word)", colour) + "  " + paint(app.title, .bold) + paint("  \(app.encryption)", .faint)
    var lines: [String] = entries.map(line) + [""]
    if composer.scroll > 0 { lines.append(paint("↓ \(composer.scroll) newer. Esc returns to them.", .yellow)) }
    if let reason = status.reason { lines.append(paint(reason, .red)) }
    lines += composer.notice.map { paint($0, .yellow) } + [paint("> ", .bold) + paint(composer.draft)]

    let (beginFrame, endFrame): (String, String) = ("\u{1B}[?2026h\u{1B}[H\u{1B}[J", "\u{1B}[?2026l")
    let wrappingBelowHeader: String = "\u{1B}[?7h\u{1B}[3r\u{1B}[999H"
    return beginFrame + "\u{1B}[?7l" + header + wrappingBelowHeader + lines.joined(separator: "\r\n") + endFrame
}

private func line(_ entry: Entry) -> String {
    let mark: String =
        entry.delivery.map { entry.position == nil ? paint("  … \($0)", .yellow) : paint("  ✓ \($0)", .faint) } ?? ""
    return paint("\(entry.time) ", .faint) + paint("\(entry.message.author): ", .bold, entry.isMine ? .green : .cyan)
        + paint(entry.message.text) + mark
}
