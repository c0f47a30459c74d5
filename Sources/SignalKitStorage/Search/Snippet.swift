/// The part of a text around its first match, in runs, so that an app can style the matches without parsing markup.
public struct Snippet: Sendable, Hashable {
    /// A stretch of the original text, or the "…" that stands for what was left out.
    public struct Run: Sendable, Hashable {
        /// The text, as it was written.
        public let text: String
        /// Whether it is what was searched for.
        public let isMatch: Bool
    }

    private static let termsBefore: Int = 5
    private static let termCount: Int = 16

    /// The runs, in order.
    public let runs: [Run]

    /// The runs joined.
    public var text: String { runs.map(\.text).joined() }

    init(of text: String, for query: SearchQuery) {
        let tokens: [Token] = Tokenizer.tokens(in: text)
        let matches: [Range<Int>] = query.matches(in: tokens)
        let anchor: Range<Int> = matches.first ?? 0..<0
        let first: Int = max(0, min(anchor.lowerBound - Snippet.termsBefore, tokens.count - Snippet.termCount))
        let end: Int = min(tokens.count, max(first + Snippet.termCount, anchor.upperBound))
        var position: String.Index = first == 0 ? text.startIndex : tokens[first].range.lowerBound
        var runs: [Run] = first == 0 ? [] : [Run(text: "…", isMatch: false)]

        func addRun(upTo index: String.Index, isMatch: Bool) {
            guard index > position else { return }
            runs.append(Run(text: String(text.unicodeScalars[position..<index]), isMatch: isMatch))
            position = index
        }

        for match in matches where match.lowerBound < end {
            addRun(upTo: tokens[match.lowerBound].range.lowerBound, isMatch: false)
            addRun(upTo: tokens[min(match.upperBound, end) - 1].range.upperBound, isMatch: true)
        }
        addRun(upTo: end == tokens.count ? text.endIndex : tokens[end - 1].range.upperBound, isMatch: false)
        self.runs = end == tokens.count ? runs : runs + [Run(text: "…", isMatch: false)]
    }
}
