import Foundation
import SwiftSignalKit

/// Takes each line of input as the field's new text, prints every change, and exits when the last check is done.
func runPiped(directory: Directory) {
    let model: UsernameModel = UsernameModel(directory: directory)
    var shown: UsernameModel.State = model.current
    model.state.get().start(next: { state in
        if state != shown { Terminal.write("\(state.name.printable): \(state.status.rawValue)\n") }
        shown = state
    })
    let typing: Signal<Never, NoError> = inputLines() |> deliverOnMainQueue |> beforeNext(model.setName) |> ignoreValues
    let lastCheck: Signal<Never, NoError> =
        model.state.get() |> filter { $0.status != .checking } |> take(1) |> ignoreValues
    (typing |> then(lastCheck)).start(completed: {
        Terminal.write("requests: \(directory.requests.with { $0 })\n")
        withExtendedLifetime(model) { exit(0) }
    })
}

private func inputLines() -> Signal<String, NoError> {
    Signal { subscriber in
        while let text = readLine() {
            // `readLine` does not know a lone carriage return as a line ending.
            let lines: [Substring] = text.isEmpty ? [""] : text.split(separator: "\r")
            for line in lines { subscriber.putNext(line.trimmingCharacters(in: .padding)) }
        }
        subscriber.putCompletion()
        return EmptyDisposable
    } |> runOn(Queue(name: "input"))
}
