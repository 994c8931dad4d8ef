import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Just enough JSON for the referee's lines: a Map, List, String, Long or null. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Object read(String line) {
        return new Json(line).value();
    }

    /** A move holds only numbers and plain words. */
    static String write(List<?> move) {
        return move.stream()
                .map(part -> part instanceof String ? "\"" + part + "\"" : part.toString())
                .collect(Collectors.joining(", ", "[", "]"));
    }

    private Object value() {
        switch (next()) {
            case '{':
                Map<Object, Object> fields = new HashMap<>();
                for (at++; next() != '}'; ) {
                    fields.put(value(), value());
                }
                at++;
                return fields;
            case '[':
                List<Object> items = new ArrayList<>();
                for (at++; next() != ']'; ) {
                    items.add(value());
                }
                at++;
                return items;
            case '"':
                return string();
            default:
                int start = at;
                while (",]} ".indexOf(text.charAt(at)) < 0) {
                    at++;
                }
                String word = text.substring(start, at);
                return word.equals("null") ? null : Long.valueOf(word);
        }
    }

    /** The first character past any separators. */
    private char next() {
        while (",: ".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return text.charAt(at);
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        for (at++; text.charAt(at) != '"'; at++) {
            string.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
        }
        at++;
        return string.toString();
    }
}
