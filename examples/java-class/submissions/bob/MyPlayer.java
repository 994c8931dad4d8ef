public final class MyPlayer implements Player {
    public int drop(char[][] rows, char piece) {
        return new String(rows[0]).indexOf(' ');
    }
}
