import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;

/**
 * A starter engine for any game. It plays at random: put your search in chooseMove.
 *
 * <p>The referee writes one JSON object a line, and reads one a line. Print anything else that you
 * like: it goes to your log. {@code referee check} builds and tests this folder.
 */
public final class Main {
    private static final Random RANDOM =
            new Random(Long.parseLong(System.getenv().getOrDefault("REFEREE_SEED", "0")));

    private Main() {}

    /**
     * YOUR SEARCH GOES HERE. Return one of the legal moves. The question also has "you" (0 if you
     * moved first), "moves" (all so far), "board" (rows, the top one first) and "safe_ms" (what this
     * move may take).
     */
    private static List<?> chooseMove(Map<?, ?> question) {
        List<?> legal = (List<?>) question.get("legal");
        return (List<?>) legal.get(RANDOM.nextInt(legal.size()));
    }

    /** Plays one game. */
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in, "UTF-8");
        while (input.hasNextLine()) {
            List<?> move = chooseMove((Map<?, ?>) Json.read(input.nextLine()));
            System.out.println("{\"move\": " + Json.write(move) + "}");
            System.out.flush();
        }
    }
}
