extension String {
    /// The text with whatever could drive a terminal, or begin a line, written as an escape such as `\u{1B}`.
    package var printable: String {
        // Most text is plain ASCII, which is much cheaper to check than Unicode properties are.
        if utf8.allSatisfy({ (0x20..<0x7F).contains($0) }) { return self }
        return unicodeScalars.reduce(into: "") { text, scalar in
            let category: Unicode.GeneralCategory = scalar.properties.generalCategory
            let isControl: Bool = [.control, .lineSeparator, .paragraphSeparator].contains(category)
            text += isControl || scalar.properties.isBidiControl ? scalar.escaped(asASCII: true) : String(scalar)
        }
    }
}

/// `File.swift:12`, from a `#fileID` or a path.
package func siteName(file: String, line: Int) -> String {
    file[(file.utf8.lastIndex(of: UInt8(ascii: "/")).map(file.utf8.index(after:)) ?? file.startIndex)...] + ":\(line)"
}
