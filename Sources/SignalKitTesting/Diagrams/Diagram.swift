/// A parsed marble diagram: symbols at whole ticks.
struct Diagram {
    struct Mark: Equatable {
        let tick: Int
        let symbol: Character
    }

    struct SyntaxError: Error {
        let message: String
    }

    static let completion: Character = "|"
    static let error: Character = "#"

    var marks: [Mark] = []
    /// The number of ticks that the diagram covers.
    var length: Int = 0
}

extension Diagram {
    /// Each character is a tick, `-` an empty one. Parentheses put several symbols in one tick. Spaces are ignored.
    init(parsing text: String) throws(SyntaxError) {
        var isInGroup: Bool = false
        for (index, character) in text.enumerated() where !character.isWhitespace {
            func fail(_ problem: String) -> SyntaxError {
                SyntaxError(message: "Diagram \"\(text)\" has \(problem) at position \(index + 1).")
            }
            switch character {
            case "(" where !isInGroup:
                isInGroup = true
            case ")" where isInGroup, "-" where !isInGroup:
                isInGroup = false
            case "(", ")", "-":
                throw fail("a misplaced \"\(character)\"")
            default:
                if let last = marks.last, [Diagram.completion, Diagram.error].contains(last.symbol) {
                    throw fail("an event after its end")
                }
                marks.append(Mark(tick: length, symbol: character))
            }
            if !isInGroup { length += 1 }
        }
        if isInGroup { throw SyntaxError(message: "Diagram \"\(text)\" has a \"(\" that is never closed.") }
    }

    /// Draws both diagrams with each tick in the same column, and a caret under the first difference.
    static func comparison(expected: Diagram, actual: Diagram) -> String {
        let ticks: Int = max(expected.length, actual.length)
        let columns: [(expected: String, actual: String)] = Array(zip(expected.cells(ticks), actual.cells(ticks)))
        var lines: [String] = ["expected: ", "  actual: ", "          "]
        var hasDiffered: Bool = false
        for column in columns {
            let width: Int = max(column.expected.count, column.actual.count)
            let pad: (String) -> String = { $0 + String(repeating: " ", count: width - $0.count) }
            lines[0] += pad(column.expected)
            lines[1] += pad(column.actual)
            if !hasDiffered { lines[2] += column.expected == column.actual ? pad("") : "^" }
            hasDiffered = hasDiffered || column.expected != column.actual
        }
        return lines.prefix(hasDiffered ? 3 : 2).joined(separator: "\n")
    }

    private func cells(_ ticks: Int) -> [String] {
        let symbols: [Int: [Mark]] = Dictionary(grouping: marks, by: \.tick)
        return (0..<ticks).map { tick in
            let text: String = String((symbols[tick] ?? []).map(\.symbol))
            return text.isEmpty ? "-" : text.count == 1 ? text : "(\(text))"
        }
    }
}

@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
extension VirtualClock {
    /// Parses `text`, and reports a mistake in it as a failure.
    func parse(_ text: String, at site: CallSite) -> Diagram? {
        do {
            return try Diagram(parsing: text)
        } catch {
            site.fail(error.message)
            return nil
        }
    }

    func nanoseconds(ticks: Int) -> UInt64 {
        let (product, overflow): (UInt64, Bool) = tick.multipliedReportingOverflow(by: UInt64(ticks))
        return overflow ? .max : product
    }
}
