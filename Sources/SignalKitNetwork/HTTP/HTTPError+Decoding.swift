extension HTTPError {
    /// What went wrong and where, without the decoder's own words, which quote values.
    static func summary(ofDecoding error: any Error) -> String {
        switch error as? DecodingError {
        case .keyNotFound(let key, let context): "\(place(context.codingPath + [key])) is missing"
        case .valueNotFound(let type, let context), .typeMismatch(let type, let context):
            "expected \(type) at \(place(context.codingPath))"
        case .dataCorrupted(let context): "invalid data at \(place(context.codingPath))"
        default: "the decoder threw \(type(of: error))"
        }
    }

    private static func place(_ path: [any CodingKey]) -> String {
        path.reduce("$") { text, key in
            // An enum's keys come from the program. A dictionary's come from the body, numeric ones too.
            if Mirror(reflecting: key).displayStyle == .enum { return "\(text).\(key.stringValue)" }
            guard let index: Int = key.intValue, key.stringValue == "Index \(index)" else { return "\(text).*" }
            return "\(text)[\(index)]"
        }
    }
}
