import Foundation
import SwiftSignalKit

enum Key: Equatable {
    case character(Character)
    case backspace
    case clear
    case enter
    case tab
    case quit
}

/// The keys pressed, until the terminal is closed.
func keys() -> Signal<Key, NoError> {
    Signal { subscriber in
        while let bytes = Terminal.read() {
            decodeKeys(String(decoding: bytes, as: UTF8.self)).forEach(subscriber.putNext)
        }
        subscriber.putCompletion()
        return EmptyDisposable
    } |> runOn(Queue(name: "keyboard"))
}

/// Decodes what one read returned. Arrows, function keys and other control codes are ignored.
func decodeKeys(_ text: String) -> [Key] {
    var keys: [Key] = []
    var rest: Substring = text[...]
    while let character = rest.popFirst() {
        switch character {
        case "\u{1B}" where rest.isEmpty, "\u{04}": keys.append(.quit)
        case "\u{1B}":
            // An escape sequence: `[` or `O`, parameters, and a final character from `@` onwards.
            if ["[", "O"].contains(rest.popFirst()) { rest = rest.drop { $0 < "@" }.dropFirst() }
        case "\u{7F}", "\u{08}": keys.append(.backspace)
        case "\u{15}": keys.append(.clear)
        case "\t": keys.append(.tab)
        case _ where character.isNewline: keys.append(.enter)
        case _ where character >= " ": keys.append(.character(character))
        default: break
        }
    }
    return keys
}
