/// A statement and its arguments. What is interpolated is bound as a parameter, and never becomes SQL text.
///
/// ```swift
/// try db.execute("UPDATE messages SET text = \(text) WHERE id IN \(list: ids)")
/// ```
public struct SQL: ExpressibleByStringInterpolation, Sendable {
    /// A literal is kept as its address, so that finding a cached statement neither builds nor hashes text.
    @usableFromInline
    enum Part: Sendable {
        case literal(StaticString)
        case text(String)
        case value(SQLValue)
    }

    /// Builds a statement from a literal with interpolations.
    public struct StringInterpolation: StringInterpolationProtocol {
        @usableFromInline var parts: [Part] = []

        /// Called by the compiler.
        @inlinable
        public init(literalCapacity: Int, interpolationCount: Int) {
            parts.reserveCapacity(2 * interpolationCount + 1)
        }

        /// Called by the compiler.
        @inlinable
        public mutating func appendLiteral(_ literal: StaticString) {
            parts.append(.literal(literal))
        }

        /// Binds a value. Do not put quotes around it.
        @inlinable
        public mutating func appendInterpolation(_ value: some SQLConvertible) {
            parts.append(.value(value.sqlValue))
        }

        /// Binds a value, or `NULL` for `nil`.
        @inlinable
        public mutating func appendInterpolation(_ value: (some SQLConvertible)?) {
            parts.append(.value(value.sqlValue))
        }

        /// Binds each value, in parentheses, for `IN` or `VALUES`.
        public mutating func appendInterpolation(list values: some Sequence<some SQLConvertible>) {
            parts.append(.literal("("))
            for (index, value) in values.enumerated() {
                if index > 0 { parts.append(.literal(", ")) }
                parts.append(.value(value.sqlValue))
            }
            parts.append(.literal(")"))
        }

        /// Inserts the name of a table or a column, quoted.
        public mutating func appendInterpolation(identifier name: String) {
            // Backticks, because SQLite takes a name in double quotes that it does not know for a string.
            let bytes: [UInt8] = name.utf8.flatMap { $0 == UInt8(ascii: "`") ? [$0, $0] : [$0] }
            parts.append(.text("`\(String(decoding: bytes, as: UTF8.self))`"))
        }

        /// Inserts another piece of SQL, with its arguments.
        public mutating func appendInterpolation(_ fragment: SQL) {
            parts += fragment.parts
        }
    }

    @usableFromInline let parts: [Part]

    /// A statement without arguments.
    @inlinable
    public init(stringLiteral literal: StaticString) {
        parts = [.literal(literal)]
    }

    /// A statement with arguments.
    @inlinable
    public init(stringInterpolation: StringInterpolation) {
        parts = stringInterpolation.parts
    }

    /// SQL that is known only at run time, such as a schema in a file. It must not contain anybody's input.
    public init(trusted text: String) {
        parts = [.text(text)]
    }

    /// With a `?` for each argument.
    var text: String {
        parts.reduce(into: "") { text, part in
            switch part {
            case .literal(let literal): text += literal.description
            case .text(let piece): text += piece
            case .value: text += "?"
            }
        }
    }

    var arguments: [SQLValue] {
        parts.compactMap { if case .value(let value) = $0 { value } else { nil } }
    }
}

// The shape of a statement is all of it but the values of its arguments.
extension SQL {
    /// The statement without its arguments' values, which a cache must not keep.
    var shape: SQL {
        var shape: StringInterpolation = StringInterpolation(literalCapacity: 0, interpolationCount: 0)
        shape.parts = parts.map { if case .value = $0 { .value(.null) } else { $0 } }
        return SQL(stringInterpolation: shape)
    }

    var shapeHash: Int {
        var hash: Int = 0
        for part in parts {
            switch part {
            case .literal(let literal): hash = hash &* 31 &+ literal.identity
            case .text(let text): hash = hash &* 31 &+ text.hashValue
            case .value: hash = hash &* 31 &+ 1
            }
        }
        return hash
    }

    func hasShape(of other: SQL) -> Bool {
        guard parts.count == other.parts.count else { return false }
        for index in parts.indices {
            switch (parts[index], other.parts[index]) {
            case (.value, .value): continue
            case (.literal(let mine), .literal(let theirs)) where mine.identity == theirs.identity: continue
            // By bytes, since `==` takes two spellings of an accented name for one and SQLite does not.
            case (.text(let mine), .text(let theirs)) where mine.utf8.elementsEqual(theirs.utf8): continue
            default: return false
            }
        }
        return true
    }
}

extension StaticString {
    /// Equal only for equal text: a literal ends in a zero, and is never freed.
    fileprivate var identity: Int { hasPointerRepresentation ? Int(bitPattern: utf8Start) : ~Int(unicodeScalar.value) }
}
