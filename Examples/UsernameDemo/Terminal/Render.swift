import DemoTerminal

/// Colours from the terminal's 256-colour palette.
struct Theme: Equatable {
    let background: Int
    let text: Int
    let faint: Int
    let good: Int
    let bad: Int

    static let dark: Theme = Theme(background: 234, text: 255, faint: 246, good: 78, bad: 203)
    static let light: Theme = Theme(background: 231, text: 234, faint: 242, good: 28, bad: 160)
}

/// The most characters that the field takes: more than a name may have, so that "too long" can be seen.
let fieldWidth: Int = 40

/// The escape codes and text that draw the whole screen and leave the cursor in the field.
func render(_ theme: Theme, _ account: Account, _ state: UsernameModel.State, tick: Int) -> String {
    let (message, colour): (String, Int) = statusLine(for: state, theme: theme, tick: tick)
    let saveHint: String = state.status == .available ? "Enter save   " : ""
    let rows: [(row: Int, colour: Int, text: String)] = [
        (2, theme.text, "\u{1B}[1mChoose a username\u{1B}[22m"),
        (3, theme.faint, account.username.map { "You are @\($0)." } ?? "You have no username yet."),
        (6, colour, message),
        (8, theme.faint, "\(saveHint)Tab theme   Esc quit"),
        (5, theme.text, "@\(state.name.asPlainText)"),
    ]
    let clear: String = "\u{1B}[48;5;\(theme.background)m\u{1B}[H\u{1B}[J"
    return clear + rows.map { "\u{1B}[\($0.row);3H\u{1B}[38;5;\($0.colour)m\($0.text)" }.joined()
}

private func statusLine(for state: UsernameModel.State, theme: Theme, tick: Int) -> (String, Int) {
    let (shortest, longest): (Int, Int) = (Status.lengths.lowerBound, Status.lengths.upperBound)
    let spinner: [Character] = Array("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
    return switch state.status {
    case .empty: ("Use \(shortest) to \(longest) letters, digits and underscores.", theme.faint)
    case .tooShort: ("Too short: use at least \(shortest) characters.", theme.bad)
    case .tooLong: ("Too long: use at most \(longest) characters.", theme.bad)
    case .invalidCharacters: ("Use only a-z, 0-9 and underscores.", theme.bad)
    case .checking: ("checking…", theme.faint)
    case .available: ("\(state.name) is available.", theme.good)
    case .taken: ("\(state.name) is taken.", theme.bad)
    case .saving: ("\(spinner[tick % spinner.count]) saving…", theme.text)
    case .yours: ("Saved: \(state.name) is yours.", theme.good)
    }
}
