import java.util.List;
import java.util.Map;
import java.util.Scanner;

/** Asks the student's class each of the referee's questions. */
public final class Main {
    public static void main(String[] arguments) {
        Player player = new MyPlayer();
        Scanner input = new Scanner(System.in, "UTF-8");
        while (input.hasNextLine()) {
            Map<?, ?> question = (Map<?, ?>) Json.read(input.nextLine());
            char[][] rows = ((List<?>) question.get("board")).stream().map(Main::row).toArray(char[][]::new);
            int column = player.drop(rows, question.get("you").equals(0L) ? 'X' : 'O');
            // The student may have left a line unfinished.
            System.out.println("\n{\"move\": [" + (column + 1) + "]}");
        }
    }

    private static char[] row(Object cells) {
        StringBuilder row = new StringBuilder();
        for (Object cell : (List<?>) cells) {
            row.append(cell.equals("") ? " " : cell);
        }
        return row.toString().toCharArray();
    }
}
