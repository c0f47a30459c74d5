/// Someone to talk to when the app runs alone.
enum Bot {
    private static let tips: [String] = [
        "Type /search and a word of it to find it again.",
        "Quit and come back, and it will still be here.",
        "Type /debug to look behind the scenes.",
        "To talk to a person, run `chat-demo serve`, and `chat-demo --connect \(Options.defaultPort)` in a second terminal.",
    ]

    /// `position` is the message's place in the room, where every other one is the bot's.
    static func answer(to message: Message, at position: Int) -> Message {
        let words: Int = message.text.split(whereSeparator: \.isWhitespace).count
        let tip: String = tips[position / 2 % tips.count]
        return Message(author: "bot", text: "Got your message of \(words) \(words == 1 ? "word" : "words"). \(tip)")
    }
}
