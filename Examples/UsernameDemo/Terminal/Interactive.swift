import DemoTerminal
import Foundation
import SwiftSignalKit

/// Connects the keyboard and the screen to the model.
func runInteractively(directory: Directory) {
    let model: UsernameModel = UsernameModel(directory: directory)
    Terminal.takeOver()

    let ticks: Signal<Int, NoError> = .interval(0.1, queue: .mainQueue()) |> startWith(0)
    let frames: Signal<String, NoError> =
        model.screen
        |> mapToSignal { theme, account, state in
            (state.status == .saving ? ticks : .single(0)) |> map { render(theme, account, state, tick: $0) }
        }
    combineLatest(frames |> trace("frames"), Terminal.invalidations() |> trace("resizes"))
        .start(next: { frame, _ in Terminal.write(frame) })

    let untilQuit: Signal<Key, NoError> =
        keys() |> deliverOnMainQueue |> take(while: { $0 != .quit && $0 != .escape })
    untilQuit.start { key in
        let name: String = model.current.name
        switch key {
        case .character(let character): model.setName(String((name + [character]).prefix(fieldWidth)))
        case .backspace: model.setName(String(name.dropLast()))
        case .clear: model.setName("")
        case .enter: model.save()
        case .tab: model.theme.modify { $0 == .dark ? .light : .dark }
        case .escape, .up, .down, .quit: break
        }
    } completed: {
        exit(0)
    }
}
