import Foundation
import SwiftSignalKit

/// Runs `handle` for each line of piped input, without its padding. It reads on only when that signal has completed.
package func eachInputLine<T>(_ handle: @escaping (String) -> Signal<T, NoError>) -> Signal<T, NoError> {
    let nextOrEnd: Signal<T?, NoError> = deferred {
        guard let text = readLine() else { return .single(nil) }
        // `readLine` does not know a lone carriage return as a line ending.
        let lines: [Substring] = text.isEmpty ? [""] : text.split(separator: "\r")
        return .sequence(lines) |> mapToQueue { handle($0.trimmingCharacters(in: .padding)) } |> map(Optional.some)
    }
    return nextOrEnd |> runOn(Queue(name: "input")) |> restart |> take(while: { $0 != nil }) |> compactMap { $0 }
}

extension CharacterSet {
    /// Spaces, and the byte order mark that some editors put first.
    package static let padding: CharacterSet = CharacterSet.whitespaces.union(["\u{FEFF}"])
}
