import DemoTerminal
import Foundation
import SwiftSignalKit

/// Takes each line of input as the field's new text, prints every change, and exits when the last check is done.
func runPiped(directory: Directory) {
    let model: UsernameModel = UsernameModel(directory: directory)
    var shown: UsernameModel.State = model.current
    model.state.get().start(next: { state in
        if state != shown { Terminal.write("\(state.name.asPlainText): \(state.status.rawValue)\n") }
        shown = state
    })
    let typing: Signal<Never, NoError> =
        eachInputLine { .single($0) } |> deliverOnMainQueue |> beforeNext(model.setName) |> ignoreValues
    let lastCheck: Signal<Never, NoError> =
        model.state.get() |> filter { $0.status != .checking } |> take(1) |> ignoreValues
    (typing |> then(lastCheck)).start(completed: {
        Terminal.write("requests: \(directory.requests.with { $0 })\n")
        withExtendedLifetime(model) { exit(0) }
    })
}
