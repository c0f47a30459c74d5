import Foundation
import SwiftSignalKit

/// Connects the keyboard and the screen to the model.
func runInteractively(directory: Directory) {
    let model: UsernameModel = UsernameModel(directory: directory)
    var theme: Theme = .dark
    Terminal.takeOver()

    let frames: Signal<String, NoError> =
        model.screen
        |> mapToSignal { theme, account, state in
            (state.status == .saving ? ticks() : .single(0)) |> map { render(theme, account, state, tick: $0) }
        }
    combineLatest(frames, Terminal.invalidations()).start(next: { frame, _ in Terminal.write(frame) })

    let untilQuit: Signal<Key, NoError> =
        keys() |> deliverOnMainQueue |> take(until: { SignalTakeAction(passthrough: true, complete: $0 == .quit) })
    untilQuit.start { key in
        let name: String = model.current.name
        switch key {
        case .character(let character): model.setName(String((name + [character]).prefix(fieldWidth)))
        case .backspace: model.setName(String(name.dropLast()))
        case .clear: model.setName("")
        case .enter: model.save()
        case .tab:
            theme = theme == .dark ? .light : .dark
            model.theme.set(theme)
        case .quit: break
        }
    } completed: {
        exit(0)
    }
}

/// 0, 1, 2, …, ten times a second.
private func ticks() -> Signal<Int, NoError> {
    var count: Int = 0
    let tick: Signal<Int, NoError> = deferred {
        defer { count += 1 }
        return .single(count)
    }
    return tick |> then(.complete() |> delay(0.1, queue: .mainQueue())) |> restart
}
