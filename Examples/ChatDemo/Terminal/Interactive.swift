import DemoTerminal
import Foundation
import SwiftSignalKit

/// What is on screen besides the stored messages.
struct Composer: Equatable {
    var draft: String = ""
    /// The answer to the last command.
    var notice: [String] = []
    /// How many of the newest messages are scrolled out of sight.
    var scroll: Int = 0
}

/// Connects the keyboard and the screen to the app.
func runInteractively(_ app: App) {
    let composer: ValuePromise<Composer> = ValuePromise(
        Composer(notice: ["Type a message, or /help."]), ignoreRepeated: true)
    let entries: Signal<[Entry], NoError> =
        composer.get() |> map(\.scroll) |> distinctUntilChanged
        |> mapToSignal { app.history.latest(120, skipping: $0) |> `catch` { fail($0) } }
    var canScrollUp: Bool = false
    Terminal.takeOver()
    app.client.connect()

    let drawing: Disposable =
        (combineLatest(entries, app.client.status.get(), composer.get(), Terminal.invalidations())
        |> buffer(.latestOnly, on: .mainQueue()))
        .start(next: { entries, status, shown, _ in
            canScrollUp = entries.count > 1
            Terminal.write(render(app, entries, status, shown))
        })

    let lines: Signal<String, NoError> =
        keys() |> deliverOnMainQueue |> take(while: { $0 != .quit })
        |> compactMap { key in
            var (next, line): (Composer, String?) = (composer.value ?? Composer(), nil)
            switch key {
            case .character(let character): next.draft.append(character)
            case .tab: next.draft.append(" ")
            case .backspace: next.draft = String(next.draft.dropLast())
            case .clear: next.draft = ""
            case .up: next = Composer(draft: next.draft, scroll: next.scroll + (canScrollUp ? 1 : 0))
            case .down: next.scroll = max(0, next.scroll - 1)
            case .escape, .quit: next = Composer(draft: next.draft)
            case .enter: (line, next) = (next.draft.trimmingCharacters(in: .padding), Composer())
            }
            composer.set(next)
            return line
        }
    let results: Signal<(line: String, outcome: Outcome), NoError> =
        lines |> mapToQueue { line in app.run(line) |> map { (line, $0) } }

    (results |> take(while: { $0.outcome != .quit }) |> deliverOnMainQueue).start { line, outcome in
        composer.modify { shown in
            switch outcome {
            case .notice(let lines): Composer(draft: shown.draft, notice: lines)
            // The line goes back into the field, to be corrected.
            case .notSent(let reason): Composer(draft: line + shown.draft, notice: ["Not sent. \(reason)"])
            case .stored, .quit: shown
            }
        }
    } completed: {
        drawing.dispose()
        app.quit()
    }
}
