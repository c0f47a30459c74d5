/// What a user typed, as phrases that must all occur. Nothing in it is syntax.
struct SearchQuery {
    static let longestText: Int = 1024

    /// One for each run of text between spaces, such as `e-mail` or `你好`.
    private let phrases: [[String]]
    /// Whether the very last term also matches longer ones.
    private let endsInPrefix: Bool

    init(_ text: String, matchesPrefix: Bool) throws(StorageError) {
        guard text.utf8.count <= SearchQuery.longestText else {
            throw StorageError(.invalid, "A search has at most \(SearchQuery.longestText) bytes.")
        }
        phrases = text.split(whereSeparator: \.isWhitespace).map { Tokenizer.tokens(in: String($0)).map(\.term) }.filter
        { !$0.isEmpty }
        endsInPrefix = matchesPrefix
    }

    var isEmpty: Bool { phrases.isEmpty }

    /// In FTS5's language. Terms hold no ASCII but letters and digits, so none can end its quotes.
    var expression: String {
        phrases.map { "\"\($0.joined(separator: " "))\"" }.joined(separator: " ") + (endsInPrefix ? "*" : "")
    }

    /// Where its phrases occur among `tokens`, in order. Occurrences that overlap are one.
    func matches(in tokens: [Token]) -> [Range<Int>] {
        var found: [Range<Int>] = []
        for start in tokens.indices {
            for (number, phrase) in phrases.enumerated() where start + phrase.count <= tokens.count {
                let prefix: Int? = endsInPrefix && number == phrases.count - 1 ? phrase.count - 1 : nil
                let isHere: Bool = phrase.indices.allSatisfy { index in
                    let term: String = tokens[start + index].term
                    return index == prefix ? term.utf8.starts(with: phrase[index].utf8) : term == phrase[index]
                }
                guard isHere else { continue }
                let overlapped: Range<Int>? = found.last.flatMap { $0.upperBound > start ? found.removeLast() : nil }
                found.append((overlapped?.lowerBound ?? start)..<max(overlapped?.upperBound ?? 0, start + phrase.count))
            }
        }
        return found
    }
}
