/// The text of a log call: a string literal in which `\(private: value)` marks what redaction hides.
///
/// ```swift
/// LogBridge.log("Chat", "sent \(private: text) to chat \(id)")   // sent [[redacted]] to chat 7
/// ```
public struct LogMessage: ExpressibleByStringInterpolation, CustomStringConvertible {
    /// Collects the pieces of an interpolated literal. The compiler calls it.
    public struct StringInterpolation: StringInterpolationProtocol {
        /// Each private value with the text before it. Closures put off formatting, and `dump` cannot see into them.
        fileprivate var secrets: [(before: String, format: () -> String)] = []
        /// The text after the last private value.
        fileprivate var rest: String = ""

        /// Starts an empty message.
        public init(literalCapacity: Int, interpolationCount: Int) {
            if interpolationCount > 0 { rest.reserveCapacity(literalCapacity + 8 * interpolationCount) }
        }

        /// Adds literal text.
        public mutating func appendLiteral(_ literal: String) {
            rest += literal
        }

        /// Adds a value that anyone may read.
        @inlinable
        public mutating func appendInterpolation<T>(_ value: T) {
            appendLiteral(String(describing: value))
        }

        /// Adds a value that anyone may read, without the run-time search for its description.
        @inlinable
        public mutating func appendInterpolation<T: CustomStringConvertible>(_ value: T) {
            appendLiteral(value.description)
        }

        /// Adds a value that is written as `[[redacted]]`, and never formatted, while redaction is on.
        public mutating func appendInterpolation<T>(private value: T) {
            secrets.append((replace(&rest, with: ""), { String(describing: value) }))
        }

        /// Adds another message, whose private values stay private.
        public mutating func appendInterpolation(_ message: LogMessage) {
            for secret in message.pieces.secrets {
                secrets.append((replace(&rest, with: "") + secret.before, secret.format))
            }
            rest += message.pieces.rest
        }
    }

    private var pieces: StringInterpolation

    /// Creates a message with nothing private in it.
    public init(stringLiteral value: String) {
        pieces = StringInterpolation(literalCapacity: 0, interpolationCount: 0)
        pieces.rest = value
    }

    /// Creates a message from an interpolated literal.
    public init(stringInterpolation: StringInterpolation) {
        pieces = stringInterpolation
    }

    /// The text, redacted.
    public var description: String { text(redacted: true) }

    package func text(redacted: Bool) -> String {
        var text: String = ""
        for secret in pieces.secrets {
            text += secret.before
            text += redacted ? "[[redacted]]" : secret.format()
        }
        text += pieces.rest
        return text
    }
}
