import Foundation

/// A problem to report to the person at the terminal.
package struct UsageError: Error, Equatable, CustomStringConvertible {
    package let description: String

    package init(_ description: String) {
        self.description = description
    }
}

/// Ends the program with `error` on standard error, where it stays visible.
package func fail(_ error: any Error) -> Never {
    Terminal.giveBack()
    FileHandle.standardError.write(Data("\(ProcessInfo.processInfo.processName): \("\(error)".asPlainText)\n".utf8))
    exit(2)
}

extension String {
    /// The text with control and direction characters spelled out, so that it cannot drive the terminal.
    package var asPlainText: String {
        unicodeScalars.map { scalar in
            let isControl: Bool = [.control, .lineSeparator, .paragraphSeparator].contains(
                scalar.properties.generalCategory)
            return isControl || scalar.properties.isBidiControl ? scalar.escaped(asASCII: true) : String(scalar)
        }.joined()
    }
}
