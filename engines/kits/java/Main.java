import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A starter engine. It plays at random: put your search in chooseMove.
 *
 * <p>The referee writes one question a line, and reads one reply a line. Print anything else that
 * you like: it goes to your log. {@code referee check} builds and tests this folder.
 */
public final class Main {
    private static final Map<String, String> ENV = System.getenv();
    private static final Random RANDOM = new Random(Long.parseLong(ENV.getOrDefault("REFEREE_SEED", "0")));
    private static final Pattern NUMBER = Pattern.compile("-?\\d+");

    private Main() {}

    /**
     * YOUR SEARCH GOES HERE. To look ahead, play a move on {@code new Game(game)}.
     * REFEREE_MOVE_MS and REFEREE_AVERAGE_MS in the environment are your time limits.
     */
    private static List<Integer> chooseMove(Game game) {
        List<List<Integer>> moves = game.legalMoves();
        return moves.get(RANDOM.nextInt(moves.size()));
    }

    /** Answers the opponent's move, which is empty if we move first. */
    private static String reply(Game game, List<Integer> theirs) {
        if (!theirs.isEmpty()) {
            if (!game.legalMoves().contains(theirs)) {
                return "forfeit";
            }
            game.play(theirs);
            if (game.isWon()) {
                return "loss";
            }
        }
        List<Integer> ours = chooseMove(game);
        game.play(ours);
        String ending = game.isWon() ? " win)" : " nil)";
        return ours.stream().map(String::valueOf).collect(Collectors.joining(" ", "(", ending));
    }

    /** Reads the numbers in a text such as "(4 5)". */
    private static List<Integer> parseMove(String text) {
        return NUMBER.matcher(text).results().map(n -> Integer.valueOf(n.group())).collect(Collectors.toList());
    }

    /**
     * Plays one game.
     *
     * @param args not used
     */
    public static void main(String[] args) {
        if (!ENV.getOrDefault("REFEREE_GAME", Game.NAME).equals(Game.NAME)) {
            System.err.println("This engine plays " + Game.NAME + ": add --game " + Game.NAME);
            System.exit(1);
        }
        int size = Integer.parseInt(ENV.getOrDefault("REFEREE_BOARD", "8"));
        Game game = new Game(size, ENV.getOrDefault("REFEREE_RULES", ""));
        Scanner input = new Scanner(System.in);
        while (input.hasNextLine()) {
            String line = input.nextLine();
            if (line.startsWith("(opening")) { // Moves already played. It takes no reply.
                Pattern.compile("\\(").splitAsStream(line).skip(2).map(Main::parseMove).forEach(game::play);
            } else {
                System.out.println(reply(game, parseMove(line)));
            }
        }
    }
}
