import Foundation
import SwiftSignalKit

/// A key that the demos know.
package enum Key: Equatable {
    case character(Character)
    case backspace
    /// Control-U.
    case clear
    case enter
    case tab
    case escape
    case up
    case down
    /// Control-D.
    case quit
}

/// The keys pressed, until the terminal is closed.
package func keys() -> Signal<Key, NoError> {
    Signal { subscriber in
        var unread: Data = Data()
        while let bytes = Terminal.read() {
            unread += bytes
            // A long paste comes in pieces, which may end inside a character.
            let whole: Data = unread.dropLast(unfinishedCharacterLength(of: unread))
            decodeKeys(String(decoding: whole, as: UTF8.self)).forEach(subscriber.putNext)
            unread = Data(unread.dropFirst(whole.count))
        }
        subscriber.putCompletion()
        return EmptyDisposable
    } |> runOn(Queue(name: "keyboard"))
}

func unfinishedCharacterLength(of bytes: Data) -> Int {
    let tail: Data = bytes.suffix(3)
    guard let lead = tail.lastIndex(where: { !UTF8.isContinuation($0) }) else { return 0 }
    return tail.endIndex - lead < (~tail[lead]).leadingZeroBitCount ? tail.endIndex - lead : 0
}

/// Decodes what one read returned. Other escape sequences and control codes are ignored.
func decodeKeys(_ text: String) -> [Key] {
    var keys: [Key] = []
    var rest: Substring = text[...]
    while let character = rest.popFirst() {
        switch character {
        case "\u{1B}" where rest.isEmpty: keys.append(.escape)
        case "\u{1B}":
            // An escape sequence: `[` or `O`, parameters, and a final character from `@` onwards.
            guard ["[", "O"].contains(rest.popFirst()) else { break }
            rest = rest.drop { $0 < "@" }
            if let arrow = rest.popFirst().flatMap({ ["A": Key.up, "B": .down][$0] }) { keys.append(arrow) }
        case "\u{04}": keys.append(.quit)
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
