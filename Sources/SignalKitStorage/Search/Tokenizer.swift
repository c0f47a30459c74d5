import Foundation
import SwiftSignalKit

/// A searchable unit of a text.
struct Token {
    /// Without case and accents.
    var term: String
    var range: Range<String.Index>
}

/// Splits text into terms. FTS5's own tokenizers take a Chinese sentence for one word, and keep đ apart from d.
///
/// What it makes of a text is part of the stored format: changing it means rebuilding every index.
enum Tokenizer {
    private enum Piece {
        case separator
        /// An accent, or a sign that only affects how its neighbours look.
        case ignored
        /// Goes on with a word, or begins one.
        case letter(Unicode.Scalar)
        /// Belongs to whatever is before it, as the vowel signs of Hindi and Thai do.
        case mark(Unicode.Scalar)
        /// A term by itself: an emoji, or a character of a script that is written without spaces.
        case single(Unicode.Scalar)
    }

    /// Letters that Unicode does not decompose into a plainer one.
    private static let plainLetters: [Unicode.Scalar: String] = [
        "đ": "d", "ð": "d", "ł": "l", "ø": "o", "ı": "i", "ħ": "h", "ß": "ss", "æ": "ae", "œ": "oe", "ς": "σ",
    ]

    /// Combining accents; Hebrew points; Arabic vowel signs and the stretching stroke.
    private static let accents: [ClosedRange<UInt32>] = [
        0x300...0x36F, 0x1AB0...0x1AFF, 0x1DC0...0x1DFF, 0x20D0...0x20FF, 0x591...0x5BD, 0x5BF...0x5BF, 0x5C1...0x5C2,
        0x5C4...0x5C7, 0x610...0x61A, 0x640...0x640, 0x64B...0x65F, 0x670...0x670,
    ]

    /// Thai and Lao; Myanmar; Khmer; kana and Bopomofo. Ideographs have a property of their own.
    private static let scriptsWithoutSpaces: [ClosedRange<UInt32>] = [
        0xE00...0xEFF, 0x1000...0x109F, 0x1780...0x17FF, 0x3005...0x3007, 0x3040...0x312F, 0x31F0...0x31FF,
    ]

    /// Decomposing takes microseconds, and texts use the same few thousand characters.
    private static let known: Guarded<[Unicode.Scalar: [Piece]]> = Guarded([:])
    private static let knownLimit: Int = 20_000

    static func tokens(in text: String) -> [Token] {
        var tokens: [Token] = []
        // Whether the last token ends right here, and whether more letters may join it.
        var (isAdjacent, isWord): (Bool, Bool) = (false, false)
        var start: String.Index = text.startIndex

        func add(_ piece: Piece, endingAt end: String.Index) {
            switch piece {
            case .separator:
                (isAdjacent, isWord) = (false, false)
                return
            case .ignored:
                guard isAdjacent else { return }
            case .letter(let scalar) where isWord, .mark(let scalar) where isAdjacent:
                tokens[tokens.count - 1].term.unicodeScalars.append(scalar)
            case .letter(let scalar), .mark(let scalar):
                tokens.append(Token(term: String(scalar), range: start..<end))
                (isAdjacent, isWord) = (true, true)
            case .single(let scalar):
                tokens.append(Token(term: String(scalar), range: start..<end))
                (isAdjacent, isWord) = (true, false)
            }
            tokens[tokens.count - 1].range = tokens[tokens.count - 1].range.lowerBound..<end
        }

        for scalar in text.unicodeScalars {
            let end: String.Index = text.unicodeScalars.index(after: start)
            switch scalar {
            case "a"..."z", "0"..."9": add(.letter(scalar), endingAt: end)
            case "A"..."Z": add(.letter(Unicode.Scalar(UInt8(scalar.value) | 0x20)), endingAt: end)
            case _ where scalar.isASCII: add(.separator, endingAt: end)
            default: for piece in pieces(of: scalar) { add(piece, endingAt: end) }
            }
            start = end
        }
        return tokens
    }

    private static func pieces(of scalar: Unicode.Scalar) -> [Piece] {
        if let pieces = known.update({ $0[scalar] }) { return pieces }
        // Decomposed twice, because a lower-case form may have an accent of its own, as that of İ has.
        let plain: String = String(scalar).decomposedStringWithCompatibilityMapping.lowercased()
            .decomposedStringWithCanonicalMapping
        let pieces: [Piece] = plain.unicodeScalars.flatMap { (plainLetters[$0] ?? String($0)).unicodeScalars }.map(
            classify)
        known.update { if $0.count < knownLimit { $0[scalar] = pieces } }
        return pieces
    }

    private static func classify(_ scalar: Unicode.Scalar) -> Piece {
        let properties: Unicode.Scalar.Properties = scalar.properties
        if scalar == "\u{200B}" { return .separator }
        if properties.isDefaultIgnorableCodePoint || (0x1F3FB...0x1F3FF).contains(scalar.value) { return .ignored }
        if accents.contains(where: { $0.contains(scalar.value) }) { return .ignored }
        switch properties.generalCategory {
        case .nonspacingMark, .spacingMark, .enclosingMark:
            return .mark(scalar)
        case .uppercaseLetter, .lowercaseLetter, .titlecaseLetter, .modifierLetter, .otherLetter, .decimalNumber,
            .letterNumber, .otherNumber:
            let standsAlone: Bool =
                properties.isIdeographic || scriptsWithoutSpaces.contains { $0.contains(scalar.value) }
            return standsAlone ? .single(scalar) : .letter(scalar)
        case .otherSymbol:
            return .single(scalar)
        default:
            return .separator
        }
    }
}
